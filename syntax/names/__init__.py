"""The names in one file: where each is declared and used, and how functions are called."""
