"""Who uses a name across the repository, and which of those users a change left behind."""
