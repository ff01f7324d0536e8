"""The mistakes that the grammars of JavaScript and TypeScript accept, but no compiler does."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

# It stands after a brace or a comment, or at the start of a line.
_LONE_SEPARATOR = re.compile(rb"[{/\n][ \t]*+([,;])")
_TYPE_BODIES = ("object_type", "interface_body")
_BRACE_AFTER_ARROW = re.compile(rb"=>\s*+(\{)")


def first_accepted_mistake(text: bytes, root: "Node") -> int | None:
    """The offset of the first such mistake in the file."""
    return min([*_leading_separators(text, root), *_bare_objects(text, root)], default=None)


def _leading_separators(text: bytes, root: "Node") -> Iterator[int]:
    """A comma or semicolon before the first member of a type, as in `{, a: 1 }`."""
    for found in _LONE_SEPARATOR.finditer(text):
        separator = root.descendant_for_byte_range(*found.span(1))
        body = separator.parent if separator and not separator.is_named else None
        if body and body.type in _TYPE_BODIES and not body.has_error:
            _, first, *_ = (child for child in body.children if child.type != "comment")
            if first == separator:
                yield found.start(1)


def _bare_objects(text: bytes, root: "Node") -> Iterator[int]:
    """A brace after an arrow opens a block, so `() => { a } as A` needs parentheses."""
    for found in _BRACE_AFTER_ARROW.finditer(text):
        braced = root.named_descendant_for_byte_range(*found.span(1))
        if braced and braced.type == "object" and braced.start_byte == found.start(1):
            rest, holder = braced.next_sibling, braced.parent
            is_operand = holder and holder.start_byte == braced.start_byte and not holder.has_error
            # On a later line, what follows may be a statement of its own.
            is_on_same_line = rest and rest.start_point[0] == braced.end_point[0]
            if is_operand and is_on_same_line and rest and rest.type != "comment":
                yield found.start(1)
