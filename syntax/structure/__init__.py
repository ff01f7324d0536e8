"""Compares the syntax trees of a file before and after a change, in any language."""
