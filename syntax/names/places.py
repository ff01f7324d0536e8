"""Small questions about where a node stands in its tree."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from faultcast.syntax.languages.name_rules import NameRules

# A name in one of these fields of a pattern is read, and is not what the pattern declares.
_READ_FIELDS = frozenset(
    {"type", "value", "right", "key", "size", "condition", "parameters", "scope"}
)


def is_name(node: Node) -> bool:
    """Whether the node is one word that the programmer chose."""
    is_word = "identifier" in node.type or node.type == "implicit_parameter"
    return is_word and not node.child_count


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield (node := parent)


def field_of(node: Node, parent: Node) -> str:
    """See `name_rules` for the meaning of "first" and "other"."""
    siblings = parent.named_children
    if not node.is_named:
        return "other"
    index = siblings.index(node)
    if field := parent.field_name_for_named_child(index):
        return field
    return "first" if is_name(node) and not any(map(is_name, siblings[:index])) else "other"


def stands_for_a_type(name: Node) -> bool:
    """Whether the name stands where the grammar allows only a type."""
    parent = name.parent
    if parent is None:
        return False
    is_in_a_type = parent.type in ("type_argument_list", "nullable_type")
    return is_in_a_type or field_of(name, parent) in ("type", "returns")


def place_in(node: Node, places: frozenset[str]) -> str | None:
    """The one of `places` where the node stands."""
    if not (parent := node.parent):
        return None
    for place, field, outer in _by_parent(places).get(parent.type, ()):
        if field in ("*", field_of(node, parent)) and (not outer or place_in(parent, outer)):
            return place
    return None


@cache
def _by_parent(places: frozenset[str]) -> dict[str, list[tuple[str, str, frozenset[str]]]]:
    index = defaultdict(list)
    for place in sorted(places):
        outer, _, inner = place.rpartition("/")
        parent, _, field = inner.partition(".")
        index[parent].append((place, field, frozenset(outer.split())))
    return index


def outside_patterns(node: Node, rules: NameRules) -> Node:
    """The outermost pattern that declares this name, or the node itself."""
    while (parent := node.parent) and parent.type in rules.patterns:
        field = field_of(node, parent)
        if field in _READ_FIELDS and (parent.type, field) != ("pair_pattern", "value"):
            break
        node = parent
    return node


def unwrapped(node: Node, rules: NameRules) -> Node:
    """The inside of brackets, pointers and the like; for `a.b`, the name `b`."""
    while node.named_child_count:
        if node.type in rules.wrappers or node.type.endswith("_specifier"):
            named = node.child_by_field_name("name") or node.child_by_field_name("type")
            node = named or node.child_by_field_name("value") or node.named_children[0]
        elif node.type in rules.accesses and node.type not in rules.calls:
            node = [part for part in node.named_children if part.type != "type_arguments"][-1]
        else:
            break
    return node
