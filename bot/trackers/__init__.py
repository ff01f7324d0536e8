"""Reads bug reports from GitHub, from Jira or from an export."""
