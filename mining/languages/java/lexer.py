"""Reduces lines of Java to their code, starting anywhere in a file."""

import re
from codecs import BOM_UTF8

from faultcast.mining.languages.lexing import IN_CODE, NOTHING, Lexed

IN_COMMENT, IN_TEXT_BLOCK = 1, 2

_OPENERS = (b"", b"/*\n", b'"""\n')
# A branch matches even when its closing mark is missing, so the search never backtracks.
LITERAL_OR_COMMENT = re.compile(
    rb'"(?:""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|(?:[^"\\\r\n]++|\\[^\r\n])*+"?)'
    rb"|'(?:[^'\\\r\n]|\\[^\r\n][0-9a-fA-F]*+)'"
    rb"|/(?:/[^\r\n]*+|\*(?:[^*]++|\*(?!/))*+(?:\*/)?)",
    re.DOTALL,
)
_IMPORT = re.compile(
    rb"(?:import|package)(?<!\wimport)(?<!\wpackage)[ \t][\w \t.*$\x80-\xff]{1,300}+;"
)
_LAYOUT = b" \t\r\f"
# Control characters stand for a state at a line's end, and for a space inside a literal.
_STATE_MARKS = b"\x01\x02"
_KEPT_SPACE = b"\x03"


def lex(text: bytes, state: int = IN_CODE) -> Lexed:
    """`text` is whole lines, each ending with a newline, that start in `state`."""
    if not text:
        return NOTHING
    code = _OPENERS[state] + text.translate(None, _STATE_MARKS)
    if not code.isascii():
        code = code.replace(BOM_UTF8, b"")
    code = LITERAL_OR_COMMENT.sub(_reduce, code)
    if state:
        code = code.partition(b"\n")[2]
    if b"import" in code or b"package" in code:
        code = _IMPORT.sub(b"", code)
    squeezed = code.translate(None, _LAYOUT)
    plain = squeezed.translate(None, _STATE_MARKS)
    keys = plain.split(b"\n")[:-1]
    if len(plain) == len(squeezed):
        return Lexed(code, keys, [IN_CODE] * len(keys))
    lines = squeezed.split(b"\n")[:-1]
    states = [line[-1] if line and line[-1] <= IN_TEXT_BLOCK else IN_CODE for line in lines]
    return Lexed(code, keys, states)


def _reduce(match: re.Match[bytes]) -> bytes:
    found = match[0]
    if found[0] == ord("/"):
        return b" " + b"\x01\n" * found.count(b"\n")
    if b"\n" not in found:
        return found.replace(b" ", _KEPT_SPACE)
    return b"\x02\n".join(line.strip().replace(b" ", _KEPT_SPACE) for line in found.split(b"\n"))
