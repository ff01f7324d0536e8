"""Ada4DP on its paper's PROMISE pairs, and its speed."""
