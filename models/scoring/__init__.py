"""Applies a model to a change."""
