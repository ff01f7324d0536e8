"""What `suspects` gives, and its formats."""
