"""Keeps what goes to a grammar within what it parses quickly. Lines keep their numbers."""

import re

import numpy as np

from faultcast.syntax.languages.lexing import Lexer
from faultcast.syntax.languages.masking import bare_code, match_brackets

MAX_DEPTH = 400  # brackets open at once, or columns of indentation; the rest of a file is cut off
MAX_STATEMENT_BRACKETS = 5000  # between two line ends or semicolons
_MAX_UNCLOSED = 50  # times that `/*` stands after the last `*/`; a few may be text

_TO_DEPTH_STEPS = bytes(1 if c in b"([{" else 255 if c in b")]}" else 0 for c in range(256))
_TO_SPACES = bytes(c if c in b"\r\n" else 32 for c in range(256))
_TOO_INDENTED = re.compile(rb"\n[ \t]{%d}" % MAX_DEPTH)
_LONG_RUN = re.compile(rb"(?<![^;\n])[^;\n]{%d,}" % MAX_STATEMENT_BRACKETS)


def within_limits(lexer: Lexer, source: bytes) -> bytes:
    if not source.isascii():
        source = source.decode("utf-8-sig", "replace").encode()
    # A grammar reads to the end from each comment that is never closed, and takes tests for code.
    if lexer.inline_tests or _count_unclosed(source) > _MAX_UNCLOSED:
        source = lexer.literal_or_comment.sub(lambda found: _without_comment(lexer, found), source)
    ends = []
    if too_indented := _TOO_INDENTED.search(source):
        ends.append(too_indented.start())
    has_long_line = max(map(len, source.split(b"\n"))) >= MAX_STATEMENT_BRACKETS
    if _too_deep(source) is not None or (has_long_line and _LONG_RUN.search(source)):
        code = lexer.literal_or_comment.sub(_blank, source)
        if (too_deep := _too_deep(code)) is not None:
            ends.append(too_deep)
        ends += [run.start() for run in _LONG_RUN.finditer(code) if _is_crowded(run[0])]
    return source[: min(ends, default=len(source))]


def _count_unclosed(source: bytes) -> int:
    return source.count(b"/*", max(0, source.rfind(b"*/")))


def _without_comment(lexer: Lexer, found: re.Match[bytes]) -> bytes:
    text = found[0]
    if not lexer.is_comment(text) or (text.startswith(b"#") and not _is_one_block(lexer, text)):
        return text
    return _blank(found)


def _is_one_block(lexer: Lexer, tests: bytes) -> bool:
    """The lexer finds the end of an inline test module by its layout, which may mislead."""
    body = bare_code(lexer, tests[tests.index(b"{") :])
    return match_brackets(body).closer_of.get(0) == len(body) - 1


def _blank(found: re.Match[bytes]) -> bytes:
    return found[0].translate(_TO_SPACES)


def _too_deep(code: bytes) -> int | None:
    steps = np.frombuffer(code.translate(_TO_DEPTH_STEPS), np.int8)
    places = np.flatnonzero(steps)
    depths = np.cumsum(steps[places])
    too_deep = np.flatnonzero(depths - np.minimum.accumulate(depths) > MAX_DEPTH)
    return int(places[too_deep[0]]) if len(too_deep) else None


def _is_crowded(run: bytes) -> bool:
    return sum(map(run.count, b"([<?!*&|+-.=")) > MAX_STATEMENT_BRACKETS
