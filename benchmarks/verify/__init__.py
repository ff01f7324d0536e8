"""How often `verify` answers, whether it is right, and what it costs."""
