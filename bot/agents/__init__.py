"""`faultcast mcp`: the public API as tools for coding agents."""
