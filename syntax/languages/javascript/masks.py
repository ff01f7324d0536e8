"""The syntax of JSX and TypeScript that their grammars lack."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from faultcast.syntax.languages.masking import NAME, Mask

if TYPE_CHECKING:
    from tree_sitter import Node

# The variance of a type parameter: `<in T, out U>`
_VARIANCE = re.compile(rb"[<,]\s*+((?:in |out ){1,2})(?=[A-Z]\w*+\s*+(?:[,>=]|extends\b))")
# A member named `in`, which is taken for the operator where no semicolon ends the line above.
_MEMBER_NAMED_IN = re.compile(rb"\n[ \t]*+(in|instanceof)(?=\??:)")
_TEXT = ("jsx_text", "string_fragment")


def type_masks(_: bytes, code: bytes) -> list[Mask]:
    return [
        *(Mask(*found.span(1)) for found in _VARIANCE.finditer(code)),
        *(Mask(*found.span(1), NAME) for found in _MEMBER_NAMED_IN.finditer(code)),
    ]


def ampersand_masks(text: bytes, parse: Callable[[bytes], "Node"]) -> list[Mask]:
    """The grammars take each `&` in JSX for the start of an entity such as `&amp;`.

    A `|` is valid wherever an `&` is, so a tree with those shows which of them stand in text.
    """
    if b"&" not in text or not (b"</" in text or b"/>" in text):
        return []
    root = parse(text.replace(b"&", b"|"))
    return [
        Mask(*found.span(), NAME)
        for found in re.finditer(rb"&", text)
        if (node := root.descendant_for_byte_range(*found.span())) and node.type in _TEXT
    ]
