"""Turns a git history into labelled data."""
