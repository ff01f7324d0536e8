"""Reads bug reports from GitHub, GitLab, Jira or an export."""
