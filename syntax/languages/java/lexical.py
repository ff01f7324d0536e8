"""Makes Java source uniform, so that plain byte searches can be trusted on it."""

import codecs
import re

import numpy as np

from faultcast.syntax.languages.java.lexer import LITERAL_OR_COMMENT

MAX_BRACKETS = 1000  # "(", "[" and "<" in one statement
MAX_CROWDED_BRACKETS = 10_000  # in all of a file's crowded statements together
MAX_OPEN_BRACKETS = 3000  # of any kind; a comparison's "<" counts as one that stays open
_CROWDED = 50  # brackets that make a statement crowded

LETTER = rb"[\w$\x80-\xff]"
WORD = LETTER + b"++"
DOTTED = rb"[\w$\x80-\xff.]++"
PARENTHESES = rb"\((?:[^();]++|" * 6 + rb"(?!)" + rb")*+\)" * 6  # nested up to six deep
ANNOTATION = rb"@\s*+(?!interface\b)%b(?:\s*+\.\s*+%b)*+(?:\s*+%b)?" % (WORD, WORD, PARENTHESES)

_OTHER_SIDE_OF_CONFLICT = re.compile(
    rb"(?<![^\r\n])(?:<{7} [^\r\n]*|(?:={7}(?=[\r\n])|\|{7} )(?s:.*?)(?:[\r\n]>{7} [^\r\n]*|\Z))"
)
_LONG_STATEMENT = re.compile(rb"(?<![^;{}])[^;{}]{%d,}" % (2 * _CROWDED))
_LONE_CARRIAGE_RETURN = re.compile(rb"\r(?!\n)")
_ESCAPES = re.compile(rb"\\\\|(?:\\u++[0-9a-fA-F]{4})++")
_DELIMITER_ESCAPE = re.compile(rb"\\\\|\\u++00(0[aAdD]|2[27aAfF]|5[cC])")  # LF CR " ' * / \\
_ESCAPED_LINE_END = b"\r\0"
_ANNOTATIONS = re.compile(rb"(?:%b\s*+)++(\.\.\.)?" % ANNOTATION)
_UNDECODABLE = re.compile("[\udc80-\udcff]")
_CONTROLS_TO_SPACES = bytes(c if c > 31 or c in b"\t\r\n" else 32 for c in range(256))
_LAYOUT_TO_SPACES = bytes(max(c, 32) for c in range(256))
_TO_SPACES = bytes(c if c in b"\r\n" else 32 for c in range(256))
_TO_ZEROS = bytes(c if c in b"\r\n" else 48 for c in range(256))
_TO_DEPTH_STEPS = bytes(1 if c in b"([{<" else 255 if c in b")]}>" else 0 for c in range(256))
_IS_LETTER = bytes(bool(re.match(LETTER, bytes([c]))) for c in range(256))
_IS_GAP = bytes(255 * (c == 0) for c in range(256))
_SPACE_IF_LETTER = bytes(32 * is_letter for is_letter in _IS_LETTER)
LETTERS = bytes(c for c in range(256) if _IS_LETTER[c])
_SLASH, _BACKSLASH, _LINE_FEED, _CARRIAGE_RETURN = b"/\\\n\r"


def parsable(source: bytes) -> bytes:
    """Text that the grammar reads rightly and quickly. Lines keep their numbers."""
    source = _with_dots_first(_unescaped(_as_utf8(_from_utf16(source))))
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
    """The source without comments, with zeros for literals, and with our side of any conflict."""
    code = LITERAL_OR_COMMENT.sub(_shorten, _with_plain_delimiters(_from_utf16(source)))
    code = _as_utf8(code)
    code = _ESCAPES.sub(_characters, code) if _BACKSLASH in code else code
    return _OTHER_SIDE_OF_CONFLICT.sub(b"", code) if b"<<<<<<< " in code else code


def count_lines(code: bytes) -> int:
    """The lines that are not blank, with any line ending."""
    return len(code.translate(None, b" \t").split())


def squeezed(code: bytes) -> bytes:
    """Bare code on one line, with a space only between two words: `if(a<b)return c;`."""
    joined = b"\0".join(code.split())
    letters = np.frombuffer((b" %b " % joined).translate(_SPACE_IF_LETTER), np.uint8)
    spaces = letters[:-2] & np.frombuffer(joined.translate(_IS_GAP), np.uint8) & letters[2:]
    return (np.frombuffer(joined, np.uint8) | spaces).tobytes().translate(None, b"\0")


def keeping(punctuation: bytes) -> bytes:
    """A table that turns all other punctuation into spaces."""
    return bytes(c if _IS_LETTER[c] or c in punctuation else 32 for c in range(256))


def last_word(code: bytes) -> bytes:
    """The word that the code ends with, if any."""
    return code[len(code.rstrip(LETTERS)) :]


def _unescaped(source: bytes) -> bytes:
    """Unicode escapes become their characters. Those that are only a literal's text stay."""
    if b"\\u" not in source:
        return source
    source = _with_plain_delimiters(source)
    pieces: list[bytes] = []
    at = 0
    for found in LITERAL_OR_COMMENT.finditer(source):
        pieces += _ESCAPES.sub(_characters, source[at : found.start()]), found[0]
        at = found.end()
    return b"".join([*pieces, _ESCAPES.sub(_characters, source[at:])])


def _with_plain_delimiters(source: bytes) -> bytes:
    """Reads the escapes that can start or end a comment or a literal."""
    if _BACKSLASH not in source:
        return source
    source = _DELIMITER_ESCAPE.sub(_delimiter, source)
    if _ESCAPED_LINE_END not in source:
        return source

    # An escaped line end closes a comment but starts no line, so the comment has to go.
    def blank_if_closed(found: re.Match[bytes]) -> bytes:
        is_closed = source.startswith(_ESCAPED_LINE_END, found.end())
        return _blank_comment(found) if is_closed else found[0]

    return LITERAL_OR_COMMENT.sub(blank_if_closed, source).replace(_ESCAPED_LINE_END, b" ")


def _delimiter(match: re.Match[bytes]) -> bytes:
    character = bytes([int(match[1], 16)]) if match[1] else match[0]
    return _ESCAPED_LINE_END if character in b"\r\n" else character


def _characters(match: re.Match[bytes]) -> bytes:
    units = bytes.fromhex(match[0].translate(None, b"\\u").decode())
    return units.decode("utf-16-be", "replace").encode().translate(_LAYOUT_TO_SPACES)


def _with_dots_first(source: bytes) -> bytes:
    """The grammar knows `byte[] ...@N parts`, but not Java's `byte[] @N ... parts`."""
    if b"..." not in source or not any(_ANNOTATIONS.findall(source)):
        return source
    pieces: list[bytes] = []
    at = 0
    for found in _ANNOTATIONS.finditer(LITERAL_OR_COMMENT.sub(_blank_comment_or_literal, source)):
        if found[1]:
            annotations = source[found.start() : found.start(1)]
            pieces += source[at : found.start()], b"...%b " % annotations
            at = found.end()
    return b"".join([*pieces, source[at:]])


def _count_brackets(code: bytes) -> int:
    return code.count(b"(") + code.count(b"[") + code.count(b"<")


def _from_utf16(source: bytes) -> bytes:
    is_utf16 = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return source.decode("utf-16", "replace").encode() if is_utf16 else source


def _as_utf8(source: bytes) -> bytes:
    """Control characters become spaces, and the letters of other encodings underscores."""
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


def _shorten(match: re.Match[bytes]) -> bytes:
    """What is left of a comment or literal keeps the words and lines around it apart."""
    text = match[0]
    if text[0] == _SLASH:
        return b"\n" if _LINE_FEED in text or _CARRIAGE_RETURN in text else b" "
    further_lines = count_lines(text) - 1 if text.startswith(b'"""') else 0
    return b" 0\n" * further_lines + b" 0 "
