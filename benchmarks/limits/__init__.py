"""Extreme inputs, and what they cost."""
