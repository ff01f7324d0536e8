"""What `verify` writes into Rust code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    # Unlike an exit, a panic is allowed without the standard library.
    crash=b"if true { panic!() }",
    empty_results=lambda function, result: [
        b"if true { %b } else { %b }" % (empty, result)
        for empty in (b"Default::default()", b"Ok(Default::default())")
    ],
    has_strict_imports=True,
    returns_last_expression=True,
)
