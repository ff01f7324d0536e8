"""The macros and directives of C and C++ that the grammars misread."""

import re
from collections.abc import Iterator

from faultcast.syntax.languages.masking import NAME, Mask, apply_masks
from faultcast.syntax.languages.preprocessor import (
    DIRECTIVE,
    misplaced_directives,
    without_directives,
)

_ARGUMENTS = rb"\((?:[^();{}]++|" * 4 + rb"(?!)" + rb")*+\)" * 4  # nested up to four deep
_MACRO = rb"(?:_*+[A-Z][A-Z0-9_]++\b(?:[ \t]*+%b)?+)" % _ARGUMENTS
# `Q_OBJECT` or `Q_PROPERTY(...)` on a line of its own, but not a function's return type.
_MACRO_LINES = (
    rb"\s*+((?:(?=\w*[_(])%b[ \t\r]*+\n\s*+)+)(?=[A-Za-z_~}]|\Z)(?!(?<=\n)[a-z_]\w*+\()" % _MACRO
)

# These often parse without an error, but as something else. The first group of each is hidden.
_MISREAD = [
    re.compile(pattern)
    for pattern in (
        # `class SHOP_API Cart {`
        rb"(?:class|struct|union)\s++((?:%b\s++){1,4})(?!final\b)[\w:]++\s*+(?:[{<]|final\b|:)"
        % _MACRO,
        rb"\A" + _MACRO_LINES,
        rb"[;{}:](?<!::)[ \t\r]*+\n" + _MACRO_LINES,
        # `"%" PRIu64`
        rb'"\s++([A-Z]{2}\w*+)(?=\s*+[",);])',
        # `for_each(item) {`, which is taken for a function named `item`.
        rb"[;{}][ \t\r]*+\n\s*+(?<=[ \t])(?!(?:if|while|switch|catch)\b)"
        rb"([a-z]\w*+\((?!void|int\b)[a-z]\w*+\))\s*+\{",
        # Qt's `public slots:`
        rb"(?:public|protected|private)[ \t]++(slots|Q_SLOTS)(?=[ \t]*+:)",
        rb"\n[ \t]*+((?:signals|Q_SIGNALS)[ \t]*+:)(?!:)",
        # Qt's `emit changed();`
        rb"\n[ \t]*+(emit|Q_EMIT)[ \t]++(?=\w)",
    )
]
_LINE = re.compile(rb"\S(?:[^\n]*\S)?")
_CR = ord("\r")
_DEFINED = re.compile(rb"[ \t]*+\w++(?:\([^)]*+\))?")
_LINE_OF_BODY = re.compile(rb"[^\s\\](?:[^\r\n]*[^\s\\])?")
_UNREAD_CONDITION = re.compile(rb'\(\s*+[<"]|::|\?')  # as in `__has_include(<span>)`


def c_masks(text: bytes, code: bytes) -> list[Mask]:
    statements = without_directives(code)
    macros = [
        Mask(*line.span())  # line by line, since a directive may stand between them
        for pattern in _MISREAD
        for found in pattern.finditer(statements)
        for line in _LINE.finditer(statements, *found.span(1))
    ]
    directives = misplaced_directives(code, apply_masks(statements, macros))
    return [*_unread_operands(text, code), *macros, *directives]


def _unread_operands(text: bytes, code: bytes) -> Iterator[Mask]:
    for line in DIRECTIVE.finditer(code):
        end = line.start(2) + len(line[2].rstrip())
        if line[1] == b"define" and (name := _DEFINED.match(code, line.start(2), end)):
            # The grammars end a macro's body at the first comment, or at `//` in a string.
            if b"/" in text[name.end() : end]:
                for part in _LINE_OF_BODY.finditer(text, name.end(), end):
                    yield Mask(*part.span(), NAME)
        elif line[1] == b"include" and text[end : line.end()].isspace() and text[end] != _CR:
            yield Mask(line.start(), end)  # the grammars fail on spaces at the end of this line
        elif line[1] in (b"if", b"elif") and _UNREAD_CONDITION.search(line[2]):
            start = end - len(line[2].strip())
            first_line_end = start + len(text[start:end].splitlines()[0])
            yield from (Mask(start, first_line_end, NAME), Mask(first_line_end, end))
