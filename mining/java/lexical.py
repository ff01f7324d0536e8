"""Makes Java source uniform, so that plain byte searches can be trusted on it."""

import codecs
import re

# Every branch matches even when its closing mark is missing, so the search never backtracks.
_COMMENT_OR_LITERAL = re.compile(
    rb"//[^\r\n]*"
    rb"|/\*(?s:.*?)(?:\*/|\Z)"
    rb'|"""[^"\\]*(?:(?:\\(?s:.)|"(?!""))[^"\\]*)*(?:""")?'
    rb'|"[^"\\\r\n]*(?:\\[^\r\n][^"\\\r\n]*)*"?'
    rb"|'[^'\\\r\n]*(?:\\[^\r\n][^'\\\r\n]*)*'?"
)
_OTHER_SIDE_OF_CONFLICT = re.compile(
    rb"(?<![^\r\n])(?:<{7} [^\r\n]*|(?:={7}(?=[\r\n])|\|{7} )(?s:.*?)(?:[\r\n]>{7} [^\r\n]*|\Z))"
)
_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")
_UNDECODABLE = re.compile("[\udc80-\udcff]")
_CONTROLS_TO_SPACES = bytes(c if c > 31 or c in b"\t\r\n" else 32 for c in range(256))
_TO_SPACES = bytes(c if c in b"\r\n" else 32 for c in range(256))
_TO_ZEROS = bytes(c if c in b"\r\n" else 48 for c in range(256))
_SLASH = ord("/")


def readable(source: bytes) -> bytes:
    """UTF-8 that the grammar accepts. Lines keep their numbers and, but for UTF-16, their bytes.

    Control characters become spaces, and bytes of other encodings become underscores.
    """
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        source = source.decode("utf-16", "replace").encode()
    if not source.isascii():
        text = source.decode(errors="surrogateescape").replace("\ufeff", "   ")
        source = _UNDECODABLE.sub("_", text).encode()
    source = source.translate(_CONTROLS_TO_SPACES)
    if b"\r" in source and _LONE_CARRIAGE_RETURN.search(source):
        # The grammar would run a line comment on past a carriage return.
        source = _COMMENT_OR_LITERAL.sub(_blank_comment, source)
    return source


def bare_code(source: bytes) -> bytes:
    """The source with comments blanked, literals made zeros, and our side of any conflict."""
    code = _COMMENT_OR_LITERAL.sub(_blank_comment_or_literal, readable(source))
    return _OTHER_SIDE_OF_CONFLICT.sub(b"", code) if b"<<<<<<< " in code else code


def count_lines(code: bytes) -> int:
    """The lines that are not blank, with any line ending."""
    return len(code.translate(None, b" \t").split())


def squeezed(code: bytes) -> bytes:
    """Bare code on one line, with single spaces and none inside `a.b(`."""
    return b" ".join(code.split()).replace(b" (", b"(").replace(b" .", b".").replace(b". ", b".")


def _blank_comment(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return text.translate(_TO_SPACES) if text[0] == _SLASH else text


def _blank_comment_or_literal(match: re.Match[bytes]) -> bytes:
    text = match[0]
    return text.translate(_TO_SPACES if text[0] == _SLASH else _TO_ZEROS)
