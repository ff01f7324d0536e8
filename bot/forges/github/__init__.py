"""GitHub: `faultcast action`, which runs inside a workflow."""
