"""What Faultcast says on standard error."""
