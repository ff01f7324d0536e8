"""Finds hunks that only rename something whose declaration the same change renames."""

import re
import string
from collections.abc import Sequence

from faultcast.mining.languages.interface import Language
from faultcast.mining.lines.edits import CodeHunk

_NAME = re.compile(rb"[\w$]+")
_NAMES_AND_LAYOUT = (string.ascii_letters + string.digits + "_$ \t\r\f\n").encode()

Substitutions = set[tuple[bytes, bytes]]


def find_renames(hunks: Sequence[CodeHunk], languages: Sequence[Language]) -> list[bool]:
    substitutions = [_substitutions(hunk) for hunk in hunks]
    renamed: Substitutions = set()
    for hunk, language, swapped in zip(hunks, languages, substitutions, strict=True):
        if swapped:
            old, new = (
                language.declared_names(hunk.old.code),
                language.declared_names(hunk.new.code),
            )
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
