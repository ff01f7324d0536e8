"""Java: its paths, lexer and queries, and the declarations behind the CK and network metrics."""
