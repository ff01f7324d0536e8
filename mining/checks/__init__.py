"""Says what a change makes a function do differently. The kinds serve all languages."""
