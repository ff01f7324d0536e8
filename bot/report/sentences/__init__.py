"""All the English in a check, a reason and the advice on a test."""
