"""What `verify` writes into JavaScript code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    # Test runners replace `process.exit`. In a string, the call needs no type declarations.
    crash=b'Function("process.kill(process.pid, 9)")();',
    empty_results=lambda function, result: [b"undefined"],
    has_strict_imports=True,
    runs_top_level=True,
)
