"""Which changes touched which files: all of a history that scoring needs, and quick to read."""
