"""How well changed files are ranked, each repository left out of the model that it starts from."""
