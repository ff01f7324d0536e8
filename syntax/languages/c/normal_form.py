"""C and C++ as the preprocessor reads them. Equal tokens are equal code, whatever the macros."""

import re
from itertools import groupby

from faultcast.syntax.languages.c.language import LANGUAGE
from faultcast.syntax.languages.normal_form import Compiled, NormalForm

_JOINED_LINE = re.compile(rb"\\\r?\n")
_LITERAL_OR_COMMENT = LANGUAGE.lexer.pattern
_TOKEN = re.compile(
    rb"(?:u8|[uUL])?R?(?:%b)(?:(?<=[\"'])_\w++)?"
    % _LITERAL_OR_COMMENT
    + rb"|\.?\d(?:[eEpP][-+]|'\w|[\w.])*+|[\w$\x80-\xff]++"
    rb"|<=>|->\*?|\.\.\.|\.\*|(?:<<|>>|[-+*/%&|^<>=!])=|\+\+|--|&&|\|\||<<|>>|::|##|\S|\r\n?|\n",
    re.DOTALL,
)
_RAW_STRING_WITH_JOIN = re.compile(rb'R"[^ ()\\\n"]{0,16}\([^"]{0,2000}\\\r?\n')
_ENDS_IN_NUMERIC_ESCAPE = re.compile(rb'\\(?:x[0-9a-fA-F]*|[0-7]{1,2})"\Z')
_NAME = re.compile(rb"(?<=\0)[A-Za-z_]\w*+(?=\0)|,\0(?=\})")
_STATEMENT_ENDS = (b";", b"{", b"}")


def _compile(text: bytes) -> Compiled | None:
    if _RAW_STRING_WITH_JOIN.search(text):
        return None  # such a string keeps its backslash and line end
    lines = _logical_lines(_JOINED_LINE.sub(b"", text.removeprefix(b"\xef\xbb\xbf")))
    tokens: list[bytes] = []
    for kind, run in groupby(lines, _kind_of_line):
        # Formatters sort neighbouring `#include` and `using` lines, and drop repeated ones.
        for line in sorted(set(map(tuple, run))) if kind else run:
            tokens += line
    exact = b"\0%b\0" % b"\0".join(_respelled(tokens))
    return Compiled(exact, _NAME.sub(b"", exact))


def _logical_lines(text: bytes) -> list[list[bytes]]:
    """The tokens of each line that has any. A directive's last token is a line end."""
    lines: list[list[bytes]] = []
    line: list[bytes] = []
    for found in _TOKEN.finditer(text + b"\n"):
        token = found[0]
        if token.isspace():
            if line:
                lines.append([*line, b"\n"] if line[0] == b"#" else line)
            line = []
        elif not token.startswith((b"//", b"/*")):
            # Only a bracket that touches a macro's name gives the macro parameters.
            takes_parameters = line == [b"#", b"define"] and text.startswith(b"(", found.end())
            line.append(token + b"(" * takes_parameters)
    return lines


def _kind_of_line(line: list[bytes]) -> bytes:
    if line[:2] == [b"#", b"include"] and not line[-2].endswith((b'.inc"', b'.def"')):
        return b"include"
    return b"using" if line[0] == b"using" and line[-1] == b";" and b"=" not in line else b""


def _respelled(tokens: list[bytes]) -> list[bytes]:
    """Joins neighbouring strings, and splits a `>>` that closes two templates."""
    spelled: list[bytes] = [b""]
    templates = 0
    for token in tokens:
        templates = 0 if token in _STATEMENT_ENDS else templates + (token == b"<")
        last = spelled[-1]
        if token == b">>" and templates > 1:
            spelled += b">", b">"
        elif (
            token[:1] == last[:1] == last[-1:] == b'"'
            and len(last) < 10_000
            and not _ENDS_IN_NUMERIC_ESCAPE.search(last[-20:])
        ):
            spelled[-1] = last[:-1] + token[1:]
        else:
            spelled.append(token)
    return spelled


NORMAL_FORM = NormalForm(compile=_compile, comma_before=("}",))
