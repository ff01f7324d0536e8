"""Reduces lines to their code, starting anywhere in a file. The history compares nothing else.

A line's key is its code without comments, imports or layout, so two lines with one key differ
only in looks. A line's state tells where its end lies, which is all that the next line needs.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

IN_CODE, IN_COMMENT = 0, 1
OPAQUE = 15  # lexing cannot start here, as inside a raw string with its own delimiter

# Parts of patterns. Each matches even if its closing mark is missing, so no search backtracks.
LINE_COMMENT = rb"//[^\r\n]*+"
# In JavaScript and C#, Unicode's line and paragraph separators end a line too.
UNTIL_UNICODE_LINE_END = rb"(?:[^\r\n\xc2\xe2]++|\xc2(?!\x85)|\xe2(?!\x80[\xa8\xa9]))*+"
BLOCK_COMMENT = rb"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
STRING = rb'"(?:[^"\\\r\n]++|\\[^\r\n])*+"?'
CHARACTER = rb"'(?:[^'\\\r\n][\x80-\xbf]{0,3}|\\[^\r\n][0-9a-fA-F{}]*+)'"
MAX_NESTING = 8  # of comments, or of strings in templates; anything deeper closes early

# Control characters stand for the layout and brackets inside a literal, and for a line's state.
_HIDDEN = b" \t\f([{)]}", b"\x03\x04\x05\x01\x02\x06\x07\x08\x0e"
_HIDE = bytes.maketrans(*_HIDDEN)
_FIRST_MARK = 0x10
_MARKS = bytes(range(_FIRST_MARK, _FIRST_MARK + OPAQUE + 1))
_LAYOUT = b" \t\r\f"
_NOT_LINE_ENDS = bytes(set(range(256)) - set(_MARKS + b"\n"))
_TO_STATES = bytes.maketrans(_MARKS + b"\n", bytes([*range(OPAQUE + 1), IN_CODE]))


class Lexed(NamedTuple):
    code: bytes  # the text without comments and imports, with its layout
    keys: list[bytes]
    states: list[int]
    imports: Sequence[tuple[int, bytes]] = ()  # each with its line, counted from 0


NOTHING = Lexed(b"", [], [])


class Resumable(NamedTuple):
    """A comment or literal that lexing can resume inside."""

    start: bytes
    until: bytes = b""  # a pattern; from where it matches on, the span cannot be resumed
    resume: bytes = b""  # what opens it anew, if more than `start`


def nested_comment() -> bytes:
    comment = BLOCK_COMMENT
    for _ in range(MAX_NESTING):
        comment = rb"/\*(?:[^*/]++|\*(?!/)|/(?!\*)|%b)*+(?:\*/)?" % comment
    return comment


def braced_code(literal: bytes, depth: int = 3) -> bytes:
    """The code in a template's `{...}`, which may hold `literal` and more braces."""
    code = rb"\{[^{}]*+\}?"
    for _ in range(depth):
        code = rb"\{(?:%b|[^{}]|%b)*+\}?" % (literal, code)
    return code


class Lexer(Struct, frozen=True, eq=False, dict=True):
    pattern: bytes  # matches each comment and literal
    comment_starts: tuple[bytes, ...]
    spans: tuple[Resumable, ...]  # state n lies inside spans[n - 1]
    imports: bytes  # matches an import on one line
    import_words: tuple[bytes, ...]  # one of these is in every import
    directives: tuple[bytes, ...] = ()  # starts of comments that a compiler obeys
    has_markup: bool = False  # text in which a comment's first characters open no comment
    inline_tests: int | None = None  # the state inside tests that stand in a production file

    @cached_property
    def literal_or_comment(self) -> re.Pattern[bytes]:
        return re.compile(self.pattern, re.DOTALL | re.MULTILINE)

    @cached_property
    def _import(self) -> re.Pattern[bytes]:
        return re.compile(self.imports, re.MULTILINE)

    def is_comment(self, found: bytes) -> bool:
        return found.startswith(self.comment_starts) and not found.startswith(self.directives)

    def lex(self, text: bytes, state: int = IN_CODE) -> Lexed:
        """`text` is whole lines, each ending with a newline, that start in `state`."""
        if not text:
            return NOTHING
        opener = self._opener(state) if state else b""
        code = opener + text.translate(None, _MARKS)
        if not code.isascii():
            code = code.replace(BOM_UTF8, b"")
        return self._finish(self.literal_or_comment.sub(self._reduce, code), opener.count(b"\n"))

    def may_hide_code(self, text: bytes, lexed: Lexed, state: int = IN_CODE) -> bool:
        """Whether a comment may be none: it is left open, or a line of it has no leading star."""
        states = [state, *lexed.states]
        if not (self.has_markup and IN_COMMENT in states):
            return False
        return (state == IN_CODE and states[-1] == IN_COMMENT) or any(
            above == IN_COMMENT and line.lstrip()[:1] not in b"*"
            for above, line in zip(states, text.split(b"\n"), strict=False)
        )

    def _opener(self, state: int) -> bytes:
        span = self.spans[state - 1]
        return (span.resume or span.start) + b"\n"

    def _reduce(self, match: re.Match[bytes]) -> bytes:
        found = match[0]
        if b"\n" not in found:
            return b" " if self.is_comment(found) else found.translate(_HIDE)
        state, end = self._state_in(found)
        known, opaque = b"%c\n" % (_FIRST_MARK + state), b"%c\n" % (_FIRST_MARK + OPAQUE)
        if self.is_comment(found):
            return b" " + known * found.count(b"\n", 0, end) + opaque * found.count(b"\n", end)
        first, rest = (
            part.translate(_HIDE).replace(b"\r\n", b"\n") for part in (found[:end], found[end:])
        )
        return first.replace(b"\n", known) + rest.replace(b"\n", opaque)

    def _state_in(self, found: bytes) -> tuple[int, int]:
        """With the place up to which it holds."""
        for state, span in enumerate(self.spans, 1):
            if found.startswith(span.start):
                end = span.until and re.compile(span.until).search(found, len(span.start))
                return state, end.start() if end else len(found)
        return OPAQUE, 0

    def _finish(self, code: bytes, opener_lines: int) -> Lexed:
        if opener_lines:
            code = code.split(b"\n", opener_lines)[-1]
        imports: list[tuple[int, bytes]] = []
        if (last := max(map(code.rfind, self.import_words))) >= 0:
            code = self._take_imports(code, code.find(b"\n", last) + 1 or len(code), imports)
        squeezed = code.translate(None, _LAYOUT)
        plain = squeezed.translate(None, _MARKS)
        keys = plain.split(b"\n")[:-1]
        if len(plain) == len(squeezed):
            return Lexed(code, keys, [IN_CODE] * len(keys), imports)
        ends = squeezed.translate(None, _NOT_LINE_ENDS)
        for mark in set(ends.replace(b"\n", b"")):  # This leaves one byte for each line.
            ends = ends.replace(b"%c\n" % mark, b"%c" % mark)
        return Lexed(code, keys, list(ends.translate(_TO_STATES)), imports)

    def _take_imports(self, code: bytes, until: int, imports: list[tuple[int, bytes]]) -> bytes:
        kept, line, end = [], 0, 0
        for found in self._import.finditer(code, 0, until):
            between = code[end : found.start()]
            kept.append(between)
            line, end = line + between.count(b"\n"), found.end()
            imports.append((line, found[0].strip()))
        return b"".join([*kept, code[end:]])
