"""Which files are code, and how each language is read."""
