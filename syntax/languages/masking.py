"""Hides from a grammar the syntax that it lacks. Every byte and line keeps its place."""

import re
from typing import NamedTuple

from faultcast.syntax.languages.lexing import Lexer

BLANK, NAME = b" ", b"_"
_NOT_A_LINE_END = re.compile(rb"[^\r\n]")
_BRACKET = re.compile(rb"[][(){}]")
_CLOSER_OF = {b"(": b")", b"[": b"]", b"{": b"}"}


class Mask(NamedTuple):
    """A range of bytes that the grammar reads as `filler`.

    Text under a BLANK ends up between the nodes of the tree. Text under a NAME is read as one
    identifier, so it stays in the tree.
    """

    start: int
    end: int
    filler: bytes = BLANK


def apply_masks(text: bytes, masks: list[Mask]) -> bytes:
    masked = bytearray(text)
    for start, end, filler in masks:
        masked[start:end] = _NOT_A_LINE_END.sub(filler, masked[start:end])
    return bytes(masked)


def bare_code(lexer: Lexer, text: bytes) -> bytes:
    """The text with spaces for each comment and quotes for each literal, at the same length."""

    def fill(found: re.Match[bytes]) -> bytes:
        is_comment = found[0].startswith(lexer.comment_starts)
        return (b" " if is_comment else b'"') * len(found[0])

    return lexer.literal_or_comment.sub(fill, text)


class Brackets(NamedTuple):
    closer_of: dict[int, int]  # from the place of each opening bracket to that of its partner
    unmatched: int | None  # the place of the first bracket that has no partner


def match_brackets(code: bytes) -> Brackets:
    """`code` must be bare code, without comments and literals."""
    closer_of: dict[int, int] = {}
    opened: list[re.Match[bytes]] = []
    for bracket in _BRACKET.finditer(code):
        if bracket[0] in _CLOSER_OF:
            opened.append(bracket)
        elif opened and _CLOSER_OF[opened[-1][0]] == bracket[0]:
            closer_of[opened.pop().start()] = bracket.start()
        else:
            is_left_open = bool(opened) and opened[-1][0] != b"{"
            return Brackets(closer_of, (opened[-1] if is_left_open else bracket).start())
    return Brackets(closer_of, opened[-1].start() if opened else None)
