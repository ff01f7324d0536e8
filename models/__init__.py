"""LDFR, Ada4DP and the ranker over them."""
