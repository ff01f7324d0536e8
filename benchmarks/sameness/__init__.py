"""Holds the verdict "no code changes" against the languages' own parsers."""
