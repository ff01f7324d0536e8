"""Follows each line of code through the history."""
