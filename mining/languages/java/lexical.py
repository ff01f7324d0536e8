"""Makes Java source uniform, so that plain byte searches can be trusted on it."""

import codecs
import re

import numpy as np

from faultcast.mining.languages.java.lexer import LITERAL_OR_COMMENT

MAX_BRACKETS = 1000  # "(", "[" and "<" in one statement
MAX_CROWDED_BRACKETS = 10_000  # in all of a file's crowded statements together
MAX_OPEN_BRACKETS = 3000  # of any kind; a comparison's "<" counts as one that stays open
_CROWDED = 50  # brackets that make a statement crowded

_OTHER_SIDE_OF_CONFLICT = re.compile(
    rb"(?<![^\r\n])(?:<{7} [^\r\n]*|(?:={7}(?=[\r\n])|\|{7} )(?s:.*?)(?:[\r\n]>{7} [^\r\n]*|\Z))"
)
_LONG_STATEMENT = re.compile(rb"(?<![^;{}])[^;{}]{%d,}" % (2 * _CROWDED))
_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")
_UNDECODABLE = re.compile("[\udc80-\udcff]")
_CONTROLS_TO_SPACES = bytes(c if c > 31 or c in b"\t\r\n" else 32 for c in range(256))
_TO_SPACES = bytes(c if c in b"\r\n" else 32 for c in range(256))
_TO_ZEROS = bytes(c if c in b"\r\n" else 48 for c in range(256))
_TO_DEPTH_STEPS = bytes(1 if c in b"([{<" else 255 if c in b")]}>" else 0 for c in range(256))
_SLASH = ord("/")


def parsable(source: bytes) -> bytes:
    """Text that the grammar reads rightly and quickly. Lines keep their numbers."""
    source = _as_utf8(source)
    # The grammar runs a line comment on past a lone carriage return, and reads to the end of the
    # file from every "/*" that is never closed.
    if _LONE_CARRIAGE_RETURN.search(source) or source.rfind(b"/*") > source.rfind(b"*/"):
        source = LITERAL_OR_COMMENT.sub(_blank_comment, source)
    if _count_brackets(source) + source.count(b"{") <= MAX_BRACKETS:
        return source
    # Open brackets cost the parser and its queries the square of their number.
    kept = bytearray(source)
    code = LITERAL_OR_COMMENT.sub(_blank_comment_or_literal, source)
    room = MAX_CROWDED_BRACKETS
    for statement in _LONG_STATEMENT.finditer(code):
        brackets = _count_brackets(statement[0])
        if brackets > max(_CROWDED, min(room, MAX_BRACKETS)):
            kept[statement.start() : statement.end()] = statement[0].translate(_TO_SPACES)
        elif brackets > _CROWDED:
            room -= brackets
    return _until_too_open(bytes(kept))


def _until_too_open(source: bytes) -> bytes:
    """Broken code can leave brackets open from statement to statement. The rest is cut off."""
    code = LITERAL_OR_COMMENT.sub(_blank_comment_or_literal, source)
    depths = np.cumsum(np.frombuffer(code.translate(_TO_DEPTH_STEPS), np.int8))
    too_open = np.flatnonzero(depths - np.minimum.accumulate(depths) > MAX_OPEN_BRACKETS)
    return source[: too_open[0]] if len(too_open) else source


def bare_code(source: bytes) -> bytes:
    """The source with comments blanked, literals made zeros, and our side of any conflict."""
    code = LITERAL_OR_COMMENT.sub(_blank_comment_or_literal, _as_utf8(source))
    return _OTHER_SIDE_OF_CONFLICT.sub(b"", code) if b"<<<<<<< " in code else code


def count_lines(code: bytes) -> int:
    """The lines that are not blank, with any line ending."""
    return len(code.translate(None, b" \t").split())


def squeezed(code: bytes) -> bytes:
    """Bare code on one line, with single spaces and none inside `a.b(`."""
    return b" ".join(code.split()).replace(b" (", b"(").replace(b" .", b".").replace(b". ", b".")


def _count_brackets(code: bytes) -> int:
    return code.count(b"(") + code.count(b"[") + code.count(b"<")


def _as_utf8(source: bytes) -> bytes:
    """Control characters become spaces, and the letters of other encodings underscores."""
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        source = source.decode("utf-16", "replace").encode()
    if not source.isascii():
        text = source.decode(errors="surrogateescape").replace("\ufeff", "   ")
        source = _UNDECODABLE.sub("_", text).encode()
    return source.translate(_CONTROLS_TO_SPACES)


def _blank_comment(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return text.translate(_TO_SPACES) if text[0] == _SLASH else text


def _blank_comment_or_literal(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return text.translate(_TO_SPACES if text[0] == _SLASH else _TO_ZEROS)
