"""Cuts a history into versions, and measures the files of each."""
