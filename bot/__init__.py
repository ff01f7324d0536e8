"""What users touch: the command line, the action, settings and reports."""
