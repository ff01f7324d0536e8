"""How well changed files are ranked in repositories that the built-in model has not seen."""
