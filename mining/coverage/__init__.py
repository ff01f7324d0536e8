"""Reads the coverage reports that test tools write."""
