"""Which files of a repository are production code."""
