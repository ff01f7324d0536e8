"""What source text says: its language, its functions and how two versions differ. No I/O."""
