"""A made-up history, for the demo and for tests."""
