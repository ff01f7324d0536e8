"""Talks to GitHub: comments, labels, pull requests and model artifacts."""
