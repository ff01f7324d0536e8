"""Decision trees as plain arrays, which the ranker and LDFR both score with."""
