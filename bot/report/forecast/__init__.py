"""The forecast of a version, and the story of one file."""
