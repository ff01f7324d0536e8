"""Opens a repository with its settings, trackers and cache."""
