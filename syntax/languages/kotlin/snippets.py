"""What `verify` writes into Kotlin code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    crash=b"java.lang.Runtime.getRuntime().halt(137);",
    empty_results=lambda function, result: [b"null", b"false", b"0", b'""'],
)
