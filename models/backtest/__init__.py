"""Replays the changes after a cut, and measures the advice against what later fixes showed."""
