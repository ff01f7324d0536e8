"""Python's lexer. Indentation is code there, but not inside brackets, and docstrings are not."""

import re

from faultcast.syntax.languages.lexing import IN_CODE, OPAQUE, Lexed, Lexer, Resumable

_QUOTES = (b'"""', b"'''")
_IN_STRING, _IN_DOCSTRING, _IN_BRACKETS = 1, 3, 5  # then one for each quote, or each depth
_DOCSTRING = re.compile(rb"[rRuU]?(?:\"\"\"|''')")
_NOT_OPENING, _NOT_CLOSING = (bytes(set(range(256)) - set(own + b"\n")) for own in (b"([{", b")]}"))


def _strings(quote: bytes) -> bytes:
    long = rb"QQQ(?:[^Q\\]++|\\.|Q(?!QQ))*+(?:QQQ)?"
    short = rb"Q(?:[^Q\\\r\n]++|\\\r?.)*+Q?"
    # An f-string may hold its own quote inside braces.
    field = rb"\{(?:[^{}\nQ]++|Q[^Q\n]*+Q(?=[^\n]*\})|\{[^{}\n]*+\})*+\}"
    formatted = rb"Q(?<=\b[fF]Q)(?:[^Q\\\r\n{]++|\\\r?[^{]|\{\{|%b|[{\\])*+Q?" % field
    return b"|".join([long, formatted, short]).replace(b"Q", quote)


class PythonLexer(Lexer, frozen=True):
    def _opener(self, state: int) -> bytes:
        if state >= _IN_BRACKETS:
            return b"(" * (state - _IN_BRACKETS + 1) + b"\n"
        if state >= _IN_DOCSTRING:
            return _QUOTES[state - _IN_DOCSTRING] + b"\n"
        return b"x=" + _QUOTES[state - _IN_STRING] + b"\n"

    def _finish(self, code: bytes, opener_lines: int) -> Lexed:
        code, keys, states, imports = super()._finish(code, 0)
        lines = code.split(b"\n")
        opened, closed = (
            code.translate(None, others).split(b"\n") for others in (_NOT_OPENING, _NOT_CLOSING)
        )
        depth, in_docstring, continued = 0, False, False
        for at, key in enumerate(keys):
            if not key and not states[at] and not depth:
                continued = False
                continue
            line, in_string = lines[at], states[at]
            if not continued:
                in_docstring = _DOCSTRING.match(key) is not None and bool(
                    in_string or key.endswith(_QUOTES)
                )
                keys[at] = b"\t" * (len(line) - len(line.lstrip())) + key
            depth = max(0, depth + len(opened[at]) - len(closed[at]))
            if in_docstring and (in_string or key.endswith(_QUOTES)):
                keys[at] = lines[at] = b""
            if in_string:
                shift = _IN_DOCSTRING - _IN_STRING if in_docstring else 0
                states[at] = OPAQUE if depth or in_string == OPAQUE else in_string + shift
            elif depth:
                states[at] = min(_IN_BRACKETS + depth - 1, OPAQUE)
            elif key.endswith(b"\\"):
                states[at] = OPAQUE
            in_docstring &= bool(in_string)
            continued = states[at] != IN_CODE
        skip = opener_lines
        moved = [(line - skip, text) for line, text in imports]
        return Lexed(b"\n".join(lines[skip:]), keys[skip:], states[skip:], moved)


LEXER = PythonLexer(
    pattern=b"|".join([rb"#[^\r\n]*+", _strings(b'"'), _strings(b"'")]),
    comment_starts=(b"#",),
    spans=tuple(map(Resumable, _QUOTES)),
    imports=rb"^(?:import|from[ \t]+[\w.]+[ \t]+import)[ \t][\w \t.,*]{1,300}+(?=\r?$)",
    import_words=(b"import",),
)
