"""Ada4DP (Zhang, Shen, Ju, Shen and Chen): defect prediction from syntax-tree tokens."""
