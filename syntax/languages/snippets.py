"""The pieces of code that `verify` writes into a file. Each language has a `snippets.py`."""

from collections.abc import Callable, Sequence
from importlib import import_module

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.languages.registry import folder_of_language


class Snippets(Struct, frozen=True):
    """In a pattern, `%b` stands for the code that was there."""

    # A statement that ends the program with a failure. A test should not be able to catch it, and a
    # compiler must not take the code after it for unreachable.
    crash: bytes
    # Given a function and the result that it returns, expressions to return instead. The first one
    # that builds is used.
    empty_results: Callable[[Node, bytes], Sequence[bytes]]
    never: bytes = b"false && (%b)"  # The condition stays, so that no variable becomes unused.
    always: bytes = b"true || (%b)"
    nothing: bytes = b"{}"  # a statement that does nothing
    runs_top_level: bool = False  # whether statements may stand outside functions
    has_strict_imports: bool = False  # whether an unused or repeated import can be an error
    returns_last_expression: bool = False


def snippets_of(path: str) -> Snippets:
    snippets: Snippets = import_module(
        f"{__package__}.{folder_of_language(path)}.snippets"
    ).SNIPPETS
    return snippets
