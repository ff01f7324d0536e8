"""JavaScript, with JSX."""
