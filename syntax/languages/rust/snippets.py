"""What `verify` writes into Rust code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    # Unlike an exit, a panic is allowed without the standard library. A second panic while the
    # first one unwinds ends the program, so even a test that expects a panic fails.
    crash=b"if true { struct Crash; impl Drop for Crash { fn drop(&mut self) { panic!() } } "
    b"let _crash = Crash; panic!() }",
    empty_results=lambda function, result: [
        b"if true { %b } else { %b }" % (empty, result)
        for empty in (b"Default::default()", b"Ok(Default::default())")
    ],
    has_strict_imports=True,
    returns_last_expression=True,
)
