"""What `verify` writes into Java code."""

from tree_sitter import Node

from faultcast.syntax.languages.snippets import Snippets

_EMPTY = {"boolean_type": b"false", "integral_type": b"0", "floating_point_type": b"0"}


def _empty_results(function: Node, result: bytes) -> list[bytes]:
    returned = function.child_by_field_name("type")
    return [_EMPTY.get(returned.type if returned else "", b"null")]


SNIPPETS = Snippets(
    crash=b"java.lang.Runtime.getRuntime().halt(137);", empty_results=_empty_results
)
