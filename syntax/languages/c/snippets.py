"""What `verify` writes into C code."""

from faultcast.syntax.languages.snippets import Snippets

SNIPPETS = Snippets(
    # As a declaration, it may stand before other declarations in C89 too.
    crash=b"int faultcast_crash __attribute__((unused)) = (__builtin_trap(), 0);",
    empty_results=lambda function, result: [b"0 ? (%b) : 0" % result],
    never=b"0 && (%b)",
    always=b"1 || (%b)",
)
