"""Describes a change to a file in numbers, from the diff and the history before it."""
