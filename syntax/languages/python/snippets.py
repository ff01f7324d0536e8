"""What `verify` writes into Python code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    crash=b'__import__("os")._exit(137)',
    empty_results=lambda function, result: [b"None"],
    never=b"False and (%b)",
    always=b"True or (%b)",
    nothing=b"pass",
    runs_top_level=True,
)
