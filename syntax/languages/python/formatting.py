"""Spells `"{}".format(a)` and `f"{a}"` alike.

These work on words that are joined by spaces. A space inside a word is written as byte 3.
"""

import re

from faultcast.syntax.languages.habits import Respelling

_ARGUMENT = rb"(?:[^][(){},\"'=*]|\((?:[^()\"']|\([^()\"']*\))*\)|\[[^][\"']*\])+"
_FIELD = re.compile(rb"\{\{|\}\}|\{([^{}]*)\}")


def _as_f_string(call: re.Match[bytes]) -> bytes:
    """Only if the fields have no names or numbers, so that each takes the next argument."""
    text, arguments = call[1], re.findall(_ARGUMENT, call[2])
    fields = [field[1] for field in _FIELD.finditer(text) if field[1] is not None]
    if len(fields) != len(arguments) or any(field[:1] not in b"!:" for field in fields):
        return call[0]
    values = (argument.replace(b" ", b"") for argument in arguments)
    return b"f" + _FIELD.sub(
        lambda field: field[0] if field[1] is None else b"{%b%b}" % (next(values), field[1]), text
    )


def _without_spaces(f_string: re.Match[bytes]) -> bytes:
    """Spaces count in a format after `:`, and in a field such as `{a = }` that prints itself."""
    return re.sub(
        rb"\{\{|\{[^{}:!'\"]*(?<![=\3])(?=[}:!])",
        lambda value: value[0].replace(b",\3", b","),
        f_string[0],
    )


FORMATTING = (
    Respelling(
        b'" . format (',
        rb'(?<![^ ])(?<!" )("[^ "]*") \. format \( (%b(?:,%b)*)\)' % (_ARGUMENT, _ARGUMENT),
        _as_f_string,
    ),
    Respelling(b'f"', rb'(?<![^ ])f"[^ "]*"(?![^ ])', _without_spaces),
)
