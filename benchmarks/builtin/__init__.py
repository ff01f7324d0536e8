"""Fits the model that ships, and models like it that leave some repositories out."""
