"""Tells fixes from other changes: by tracker link, by message or by the user's list."""
