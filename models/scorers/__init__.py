"""The published models, which give the ranker their estimates for each changed file."""
