"""`faultcast action`: what runs inside a GitHub workflow."""
