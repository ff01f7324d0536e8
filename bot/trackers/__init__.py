"""Fetches bug reports from GitHub and Jira."""
