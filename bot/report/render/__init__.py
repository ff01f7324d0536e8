"""Turns a report into text, Markdown, JSON or SARIF."""
