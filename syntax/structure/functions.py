"""Finds functions and their names in a syntax tree."""

from dataclasses import dataclass

from tree_sitter import Node

from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.languages.vocabulary import Vocabulary

_ANONYMOUS_CLASSES = ("object_creation_expression", "object_literal")
_HOLDERS = ("variable_declarator", "assignment_expression", "pair", "public_field_definition")


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    start: int  # lines count from 1 and end at "\n", as in git
    end: int
    name_line: int


def text_of(node: Node) -> bytes:
    return node.text or b""


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return max(first_line(node), row + bool(column))


def name_node(node: Node) -> Node | None:
    """A declaration's own name, or that of what a function is assigned to."""
    if name := node.child_by_field_name("name"):
        return name.child_by_field_name("name") or name
    for field in ("declarator", "definition", "declaration"):
        if inner := node.child_by_field_name(field):
            return name_node(inner) or (None if inner.named_child_count else inner)
    holder = node.parent
    if holder and holder.type in _HOLDERS and "function" in node.type:
        target = holder.named_children[0]
        return target.child_by_field_name("property") or target
    return None


def function_around(node: Node, vocabulary: Vocabulary) -> Function | None:
    """The innermost one with a name, but not an anonymous class's `run`, which tells little."""
    found: Node | None = None
    at: Node | None = node.child_by_field_name("definition") or node
    while at:
        if at.type in _ANONYMOUS_CLASSES and at != node:
            return function_around(at, vocabulary) or (found and _describe(found))
        if found is None and at.type in vocabulary.functions and name_node(at):
            found = at
        at = at.parent
    return found and _describe(found)


def function_at(source: SourceFile, line: int) -> Function | None:
    root = source.tree.root_node
    lines = source.lines
    if not 0 < line <= len(lines):
        return None
    place = (line - 1, len(lines[line - 1]) - len(lines[line - 1].lstrip()))
    node = root.descendant_for_point_range(place, place)
    return node and function_around(node, source.language.vocabulary)


def _describe(node: Node) -> Function:
    name = name_node(node) or node
    spelled = text_of(name).decode(errors="replace")
    return Function(spelled, first_line(node), last_line(node), first_line(name))
