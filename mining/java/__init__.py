"""Reads Java source: syntax trees, and the facts, methods and tokens in them."""
