"""Finds hunks that only rename something whose declaration the same change renames."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from faultcast.syntax.languages.interface import Language
from faultcast.syntax.structure.file_diff import CodeHunk

# A string, which no rename reaches into; or a name, with the "(" that makes it a function's.
_NAME = re.compile(rb"""["'`][^"'`\n]*["'`]?|[\w$]+\(?""")
_WORD = re.compile(rb"[\w$]+")
_NAMES_AND_LAYOUT = (string.ascii_letters + string.digits + "_$ \t\r\f\n").encode()

Substitutions = set[tuple[bytes, bytes]]


def find_renames(hunks: Sequence[CodeHunk], languages: Sequence[Language]) -> list[bool]:
    substitutions = [_substitutions(hunk) for hunk in hunks]
    renamed: Substitutions = set()
    for hunk, language, swapped in zip(hunks, languages, substitutions, strict=True):
        if swapped:
            old, new = map(language.declared_names, (hunk.old.code, hunk.new.code))
            gone, added = old - new, new - old
            renamed |= {(a, b) for a, b in swapped if a in gone and b in added}
    renamed |= {(a + b"(", b + b"(") for a, b in renamed if a[:1].isupper()}  # constructors
    return [bool(swapped) and swapped <= renamed for swapped in substitutions]


def may_be_a_rename(hunks: Sequence[CodeHunk]) -> bool:
    """Whether only names change, and each of them in two places or more."""
    swaps: Counter[tuple[bytes, bytes]] = Counter()
    for hunk in hunks:
        if not has_only_other_names(hunk):
            return False
        old, new = (_WORD.findall(side.code) for side in (hunk.old, hunk.new))
        swaps.update(pair for pair in zip_longest(old, new) if pair[0] != pair[1])
    return bool(swaps) and min(swaps.values()) > 1


def has_only_other_names(hunk: CodeHunk) -> bool:
    old, new = (side.code.translate(None, _NAMES_AND_LAYOUT) for side in (hunk.old, hunk.new))
    return old == new


def _substitutions(hunk: CodeHunk) -> Substitutions:
    """The names that the hunk swaps, if it does nothing else."""
    old, new = hunk.old.code, hunk.new.code
    if not has_only_other_names(hunk):
        return set()
    old_names, new_names = _NAME.findall(old), _NAME.findall(new)
    if len(old_names) != len(new_names):
        return set()
    return {(a, b) for a, b in zip(old_names, new_names, strict=True) if a != b}
