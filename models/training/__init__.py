"""Fits a model to one repository, or to a pool of them."""
