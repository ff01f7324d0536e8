"""The state of a history, and how one change is read against it and added to it."""
