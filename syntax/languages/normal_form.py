"""The ways in which a language can write one thing, so that a formatter's work is no change."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from msgspec import Struct, field
from tree_sitter import Node


class Form(NamedTuple):
    """A node as it is compared. Two forms are the same if their kinds and all their parts are."""

    kind: str
    parts: Sequence["Part"]


Part: TypeAlias = Node | Form | bytes
# From a node and its children without comments, to what the node is compared as.
Rule: TypeAlias = Callable[[Node, list[Part]], Part]


class Compiled(NamedTuple):
    """A whole file, as the first stages of its language's own compiler read it."""

    exact: bytes
    shape: bytes  # the same without what a local's new name may change


class NormalForm(Struct, frozen=True):
    rules: Mapping[str, Rule] = field(default_factory=dict)  # by node type
    optional: frozenset[str] = frozenset()  # tokens and nodes that change nothing
    with_semicolons: frozenset[str] = frozenset()  # nodes in which no semicolon is optional
    comma_before: tuple[str, ...] = (")", "]", "}", ">", "|")  # where a last comma is optional
    # Whether a line break between two children of a node ends a statement, whatever the tree says.
    line_break_counts: Callable[[Node, Node, Node], bool] = lambda _node, _above, _below: False
    unordered: frozenset[str] = frozenset()  # nodes whose order among themselves changes nothing
    # Nodes in which the comma after a single item makes a tuple.
    tuples: frozenset[str] = frozenset()
    obeyed_comment: re.Pattern[bytes] | None = None  # matches where a comment is code to a tool
    # Where it gives a result, that decides. The syntax tree is then asked only about new names.
    compile: Callable[[bytes], Compiled | None] | None = None


def kind_of(part: Part) -> str:
    if isinstance(part, Node):
        return part.type
    return part.kind if isinstance(part, Form) else ""


def code_children(node: Node) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type]


def without(kinds: str) -> Rule:
    """The rule that leaves out a node's children of these types."""
    left_out = kinds.split()
    return lambda node, parts: Form(
        node.type, [part for part in parts if kind_of(part) not in left_out]
    )


def inside_parentheses(node: Node, parts: list[Part]) -> Part:
    """The tree already says what parentheses group."""
    return parts[1] if len(parts) == 3 else Form(node.type, parts)


def without_leading_operator(node: Node, parts: list[Part]) -> Part:
    """The first of several alternatives may have the operator before it, as in `| A | B`."""
    return parts[1] if len(parts) == 2 else Form(node.type, parts)


def in_lower_case(node: Node, _: list[Part]) -> Part:
    return (node.text or b"").lower()
