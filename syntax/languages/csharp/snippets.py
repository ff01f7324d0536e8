"""What `verify` writes into C# code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    crash=b"global::System.Environment.Exit(137);",
    empty_results=lambda function, result: [b"default"],
)
