"""What scoring and backtests tell the user."""
