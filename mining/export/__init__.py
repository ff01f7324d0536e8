"""The tables that `faultcast mine` writes."""
