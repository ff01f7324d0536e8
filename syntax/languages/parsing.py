"""Parses within limits on time, depth and size. Past them, a file is scored from its lines."""

from itertools import count
from time import thread_time
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Tree

MAX_TREE_DEPTH = 1024  # finding a node's parent, and a query, cost more with each level
MAX_TREE_NODES = 300_000  # about 30 MB, and a change keeps many trees
_SECONDS, _SECONDS_PER_BYTE = 0.5, 1.5e-6  # of CPU time; ordinary code takes a tenth of that
_SMALL = 2000  # bytes, too few to be slow
_CHUNK = 4096
_STEPS_PER_CHECK = 16  # of the parser, between two looks at the clock


class ParsingBudget(Struct):
    """What the trees that one change keeps may cost. Once it is spent, files get empty trees."""

    seconds: float = 5.0  # of CPU time
    nodes: int = 10 * MAX_TREE_NODES

    @property
    def is_spent(self) -> bool:
        return self.seconds <= 0 or self.nodes <= 0


def parse(grammar: "Language", text: bytes, shown: bytes | None = None) -> "Tree":
    """The tree ends where it grows too deep or large. It is empty if the grammar is too slow.

    The nodes take their text from `shown`, if it is given. It must be as long as `text`.
    """
    buffer = bytearray(text)
    deadline = thread_time() + _SECONDS + _SECONDS_PER_BYTE * len(text)
    tree = _in_time(grammar, buffer, deadline)
    while (end := _end(tree.root_node, len(buffer))) is not None:
        buffer = buffer[: min(end, len(buffer) * 9 // 10)]
        tree = _in_time(grammar, buffer, deadline)
    if shown is not None:
        buffer[:] = shown[: len(buffer)]  # a tree keeps the buffer itself, and not a copy
    return tree


def _in_time(grammar: "Language", text: bytearray, deadline: float) -> "Tree":
    """Ambiguous and broken code can take a grammar the square of its length."""
    from tree_sitter import Parser

    # Before 0.26, which dropped that attribute, the binding crashes on a progress callback.
    if len(text) <= _SMALL or hasattr(Parser, "timeout_micros"):
        return Parser(grammar).parse(text)
    steps = count(1)

    def is_late(*_: object) -> bool:
        return not next(steps) % _STEPS_PER_CHECK and thread_time() > deadline

    try:
        tree = Parser(grammar).parse(
            lambda at, _: bytes(text[at : at + _CHUNK]),
            progress_callback=is_late,
        )
    except ValueError:
        return Parser(grammar).parse(b"")
    # Parsing again reuses that tree, and gives one whose nodes know their text.
    return Parser(grammar).parse(text, tree)


def _end(root: "Node", size: int) -> int | None:
    if root.descendant_count > MAX_TREE_NODES:
        return size * MAX_TREE_NODES // root.descendant_count * 9 // 10
    return _too_deep(root)


def _too_deep(root: "Node") -> int | None:
    """Where the first such node starts. Only a node with many descendants can hold one."""
    pending = [(root, MAX_TREE_DEPTH)]
    while pending:
        node, room = pending.pop()
        if not room:
            return node.start_byte
        if node.descendant_count > room:
            pending += [(child, room - 1) for child in reversed(node.children)]
    return None
