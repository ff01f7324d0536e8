"""Keeps a lexer from taking text such as `<code>/api/*</code>` for the start of a comment."""

import re

from faultcast.syntax.languages.interface import Language

_OPENING_MARK = re.compile(rb"/[/*]|[`'\"]")
_STAND_IN = b"\x0f"  # for a character that only seems to open a comment or a literal
_TEXT = ("jsx_text", "regex_pattern")


def without_false_comments(language: Language, text: bytes) -> bytes:
    """The text, changed so that the lexer finds only comments that the grammar finds too."""
    text = text if text.isascii() else text.decode("utf-8-sig", "replace").encode()
    root = language.parse(text).root_node
    mended, place = bytearray(text), 0
    while mark := _OPENING_MARK.search(text, place):
        start, place = mark.start(), mark.start() + 1
        node = root.descendant_for_byte_range(start, place) if start < root.end_byte else None
        kind = node.type if node else ""
        if node and kind == "comment":
            place = node.end_byte
        elif kind in _TEXT or (mark[0].startswith(b"/") and kind != "string_fragment"):
            mended[start:place] = _STAND_IN
    return bytes(mended)
