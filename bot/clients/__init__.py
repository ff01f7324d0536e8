"""HTTP clients that forges and trackers share."""
