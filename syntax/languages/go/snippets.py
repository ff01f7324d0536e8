"""What `verify` writes into Go code."""

from tree_sitter import Node

from faultcast.syntax.languages.snippets import Snippets


def _empty_results(function: Node, result: bytes) -> list[bytes]:
    """The zero value of each result. The old code stays, so that its imports are still used."""
    declared = function.child_by_field_name("result")
    if declared is None:
        return []
    types: list[Node | None] = [declared]
    if declared.type == "parameter_list":
        types = [
            entry.child_by_field_name("type")
            for entry in declared.named_children
            for _ in entry.children_by_field_name("name") or [entry]
        ]
    zeros = b", ".join(b"*new(%b)" % (kind.text or b"") for kind in types if kind)
    return [
        b"func() %b { if false { return %b }; return %b }()" % (declared.text or b"", result, zeros)
    ]


SNIPPETS = Snippets(
    # No `recover` reaches a panic in another goroutine.
    crash=b'if true { go func() { panic("faultcast") }(); select {} };',
    empty_results=_empty_results,
    has_strict_imports=True,
)
