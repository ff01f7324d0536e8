"""The `faultcast` command."""
