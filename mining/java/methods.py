"""Where each method of a file starts and ends."""

from dataclasses import dataclass

from tree_sitter import Query, QueryCursor, Tree

from mining.java.outline import METHOD_KINDS
from mining.java.parser import JAVA

_METHODS = Query(JAVA, " ".join(f"({kind}) @method" for kind in METHOD_KINDS))


@dataclass(frozen=True, slots=True)
class MethodSpan:
    """A method or constructor, from its first annotation or modifier to its last line."""

    name: str
    start: int  # lines count from 1 and end at "\n", as in git
    end: int


def method_spans(tree: Tree) -> list[MethodSpan]:
    """In the order in which they start, so a method precedes those of the classes inside it."""
    methods = QueryCursor(_METHODS).captures(tree.root_node).get("method", [])
    return [
        MethodSpan(
            name.text.decode(errors="replace"), node.start_point[0] + 1, node.end_point[0] + 1
        )
        for node in sorted(methods, key=lambda node: node.start_byte)
        if (name := node.child_by_field_name("name")) and name.text
    ]
