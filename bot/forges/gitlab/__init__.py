"""GitLab: `faultcast gitlab`, which runs inside a pipeline."""
