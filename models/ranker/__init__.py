"""The change-level ranker: calibrated risk for each changed file, its reasons and its lines."""
