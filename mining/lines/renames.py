"""Finds hunks that only rename something whose declaration the same change renames."""

import re
import string
from collections.abc import Sequence

from mining.lines.edits import CodeHunk

_NAME = re.compile(rb"[\w$]+")
_NAMES_AND_LAYOUT = (string.ascii_letters + string.digits + "_$ \t\r\f\n").encode()
_DECLARATION = re.compile(
    rb"\b(?:class|interface|enum|record)\s+([\w$]+)"
    rb"|(?:(?<![\w$])"
    rb"(?!(?:return|new|throw|else|case|assert|yield|instanceof|extends|implements|throws)\b)"
    rb"[\w$]++|\S(?<![->])>{1,3}|\[\])\s+([A-Za-z_$][\w$]*+)(?=\s*[=;,(){:])"
)

Substitutions = set[tuple[bytes, bytes]]


def find_renames(hunks: Sequence[CodeHunk]) -> list[bool]:
    substitutions = [_substitutions(hunk) for hunk in hunks]
    renamed: Substitutions = set()
    for hunk, swapped in zip(hunks, substitutions, strict=True):
        if swapped:
            old, new = _declared(hunk.old.code), _declared(hunk.new.code)
            gone, added = old - new, new - old
            renamed |= {(a, b) for a, b in swapped if a in gone and b in added}
    return [bool(swapped) and swapped <= renamed for swapped in substitutions]


def _substitutions(hunk: CodeHunk) -> Substitutions:
    """The names that the hunk swaps, if it does nothing else."""
    old, new = hunk.old.code, hunk.new.code
    if old.translate(None, _NAMES_AND_LAYOUT) != new.translate(None, _NAMES_AND_LAYOUT):
        return set()
    old_names, new_names = _NAME.findall(old), _NAME.findall(new)
    if len(old_names) != len(new_names):
        return set()
    return {(a, b) for a, b in zip(old_names, new_names, strict=True) if a != b}


def _declared(code: bytes) -> set[bytes]:
    return {type_name or member for type_name, member in _DECLARATION.findall(code)}
