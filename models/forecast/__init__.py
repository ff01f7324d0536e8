"""Ranks the files of a version by the chance that a fix touches them within a year."""
