"""Runs a command on one repository or many, here or on a cluster."""
