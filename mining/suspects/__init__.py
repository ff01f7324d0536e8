"""What ties a failure to the changes that may have caused it."""
