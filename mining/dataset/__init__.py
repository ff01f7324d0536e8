"""A whole history as labelled rows: its changes, fixes, SZZ links and features."""
