"""Searches a text for whole names, and lists the names in a change's edited lines."""

import re
from collections.abc import Container
from typing import NamedTuple

from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.languages.imports import imports_of
from faultcast.syntax.names.file_names import WORD, word_offsets

_MAX_NAMES = 30  # of one file
_COMMENT_LINE = re.compile(rb"[ \t]*(?:/[/*]|\*\s|# )")
_STRING = re.compile(rb"\"[^\"\n]*\"|'[^'\n]*'")  # it may hold a secret, and names are quoted


class EditedNames(NamedTuple):
    all: tuple[str, ...]
    own: frozenset[str]  # the project's files, and what the edited file imports from them
    declared: frozenset[str]  # the functions of the edited file


def edited_names(edit: FileEdit, stems: Container[str]) -> EditedNames:
    """The names that the edit adds or removes come first. `stems` name the project's files."""
    old, new = (
        dict.fromkeys(WORD.findall(_STRING.sub(b"", b"\n".join(side)).decode(errors="replace")))
        for side in ([h.old.code for h in edit.hunks], [h.new.code for h in edit.hunks])
    )
    names = sorted(old | new, key=lambda name: name in old and name in new)[:_MAX_NAMES]
    own = {name for name in names if name in stems}
    declared = set()
    for text in filter(None, (edit.before.text, edit.after.text)):
        declared |= {
            found[found.lastindex or 0].decode()
            for found in edit.language.function_start.finditer(text)
        }
        for imported in imports_of(edit.patch.path, text):
            last = re.split(r"[./:]", imported.module)[-1]
            is_own = imported.module.startswith((".", "crate", "super")) or last in stems
            own |= {imported.alias} if is_own else set()
    return EditedNames(tuple(names), frozenset(own), frozenset(declared))


def holds_word(text: bytes, name: str) -> bool:
    return _holds(text, name, b"")


def imports_word(text: bytes, word: str) -> bool:
    """Whether the word stands in the name of a module that the text imports, in any language."""
    start = rb"(?:^[ \t]*(?:from|import|use|# *include) |from ['\"]|require\(['\"])[\w./:@<\"'{-]*"
    spelled = word.encode(errors="replace")
    pattern = re.compile(rb"(?m)%b(?<![\w-])%b(?![\w-])" % (start, re.escape(spelled)))
    return any(pattern.search(line) for line in text.split(b"\n") if spelled in line)


def calls_function(text: bytes, name: str) -> bool:
    """By its whole name, so that `budget(` is no call of `get`."""
    return _holds(text, name, b"(")


def _holds(text: bytes, name: str, then: bytes) -> bool:
    word = name.encode(errors="replace")
    if word + then not in text:
        return False
    starts = (at for at in word_offsets(text, word) if text.startswith(then, at + len(word)))
    return any(not _COMMENT_LINE.match(text, text.rfind(b"\n", 0, start) + 1) for start in starts)
