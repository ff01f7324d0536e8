"""Which changes touched which files. It is much quicker to read than the lines of a history."""
