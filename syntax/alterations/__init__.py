"""Alters source text for `verify`: undoes one edit, disables new code, or plants a crash."""
