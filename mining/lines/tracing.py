"""Gives each line of a change its origin.

A line keeps its origin when the change only reformats it, renames something in it, or moves it
with its function, into a new one or to another file. Other lines originate in this change: a
statement that runs in another order, and an import that gives a name another meaning, too.
"""

import re
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import accumulate

from msgspec import Struct

from faultcast.mining.git.process import encode
from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.lines.marks import mark_lines, with_origin_of
from faultcast.mining.lines.renames import find_renames
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.structure.file_diff import CodeHunk

# Shorter lines, such as "}" or "return null;", recur by chance, so they move only in a block.
MIN_MOVED_LENGTH = 12
_EXACT_TOKEN = re.compile(rb"[\w$\x80-\xff]+|\+\+|--|&&|\|\||[<>=!]=|\S")
_MEMBER = re.compile(
    rb"^[ \t]*(?:public|private|protected|static|class|pub|export)\b", re.MULTILINE
)
_LAST_WORD = re.compile(rb"(\w+)\W*$")


class Tracing(Enum):
    PLAIN = auto()  # as git blame: every added line is new
    SEE_THROUGH = auto()
    IGNORE = auto()  # the change is listed in .git-blame-ignore-revs


class _Open(Struct, dict=True):
    """A hunk's code lines that are not matched yet, by their place in the hunk."""

    edit: FileEdit
    hunk: CodeHunk
    marks: list[int]
    old: dict[int, bytes]
    new: dict[int, bytes]

    @cached_property
    def declares_functions(self) -> bool:
        code, language = self.hunk.old.code + self.hunk.new.code, self.edit.language
        return bool(_MEMBER.search(code) or language.function_start.search(code))

    def inherit(self, place: int, source: "_Open", old_place: int) -> None:
        old_mark = source.edit.old_marks[source.hunk.old_start + old_place]
        self.marks[place] = with_origin_of(self.marks[place], old_mark)


def trace_lines(edits: Sequence[FileEdit], first_edit: int, tracing: Tracing) -> None:
    """Complete the edits. They are numbered from `first_edit`."""
    hunks = [
        _Open(edit, hunk, mark_lines(hunk.new, edit_id), _code(hunk.old.keys), _code(hunk.new.keys))
        for edit_id, edit in enumerate(edits, first_edit)
        for hunk in edit.hunks
    ]
    if tracing is Tracing.PLAIN:
        for hunk in hunks:
            if hunk.hunk.same_text:
                for place in range(len(hunk.marks)):
                    hunk.inherit(place, hunk, place)
    else:
        _see_through(hunks, tracing is Tracing.IGNORE)
    for hunk in hunks:
        _close(hunk)
    moved_files = {encode(stem_of(edit.patch.path)) for edit in edits if _is_elsewhere(edit)}
    for edit in edits:
        done = edit.hunks[-1].old_start + len(edit.hunks[-1].old.keys) if edit.hunks else 0
        edit.marks += edit.old_marks[done:]
        edit.tokens_differ = edit.changes_code or any(map(_tokens_differ, edit.hunks))
        if tracing is Tracing.SEE_THROUGH and edit.patch.old_blob:
            _note_rebound_imports(edit, moved_files)


def _see_through(hunks: list[_Open], is_ignored: bool) -> None:
    rewrites = [hunk for hunk in hunks if hunk.old and hunk.new]
    found = find_renames([h.hunk for h in rewrites], [h.edit.language for h in rewrites])
    for hunk, renames in zip(rewrites, found, strict=True):
        if renames:
            hunk.edit.renamed += len(hunk.new)
        if renames or is_ignored or b"".join(hunk.old.values()) == b"".join(hunk.new.values()):
            _inherit_in_order(hunk)
        else:
            _inherit_moved([hunk], min_length=1)
    _inherit_moved(hunks, MIN_MOVED_LENGTH)


def _tokens_differ(hunk: CodeHunk) -> bool:
    old, new = hunk.old, hunk.new
    return (
        b"".join(old.keys) != b"".join(new.keys)
        or [text for _, text in old.imports] != [text for _, text in new.imports]
        or (any(old.keys) and _EXACT_TOKEN.findall(old.code) != _EXACT_TOKEN.findall(new.code))
    )


def _is_elsewhere(edit: FileEdit) -> bool:
    return edit.patch.old_blob is None or edit.patch.old_path != edit.patch.path


def _note_rebound_imports(edit: FileEdit, moved_files: set[bytes]) -> None:
    """`java.sql.Date` for `java.util.Date` is new code, unless the change itself moved the type."""
    old = {text: hunk.old_start + at for hunk in edit.hunks for at, text in hunk.old.imports}
    new = {text: hunk.new_start + at for hunk in edit.hunks for at, text in hunk.new.imports}
    if not (old and new):
        return
    gone = {name[1]: text for text in old if text not in new and (name := _LAST_WORD.search(text))}
    for text, line in new.items():
        name = _LAST_WORD.search(text)
        is_rebound = name and name[1] in gone and name[1] not in moved_files and text not in old
        if name and is_rebound and not text.startswith(b"package") and b"*" not in text:
            before = gone.pop(name[1])
            if before.split() != text.split():
                insort(edit.written, CodeLine(line, text))
                insort(edit.removed, CodeLine(old[before], before))


def _code(keys: list[bytes]) -> dict[int, bytes]:
    return {place: key for place, key in enumerate(keys) if key}


def _inherit_in_order(hunk: _Open) -> None:
    """Each new line takes the origin of the old line that lay as far into the hunk's code."""
    old_places = list(hunk.old)
    old_ends = list(accumulate(map(len, hunk.old.values())))
    scale = old_ends[-1] / sum(map(len, hunk.new.values()))
    offset = 0
    for place, key in hunk.new.items():
        middle = (offset + len(key) / 2) * scale
        hunk.inherit(place, hunk, old_places[bisect_right(old_ends, middle)])
        offset += len(key)
    hunk.old, hunk.new = {}, {}


def _inherit_moved(hunks: list[_Open], min_length: int) -> None:
    gone: dict[bytes, list[tuple[_Open, int]]] = defaultdict(list)
    for hunk in reversed(hunks):
        for place, key in reversed(hunk.old.items()):
            if len(key) >= min_length:
                gone[key].append((hunk, place))
    if not gone:
        return
    for hunk in hunks:
        for place in [place for place, key in hunk.new.items() if key in gone]:
            sources = gone[hunk.new[place]] if place in hunk.new else []
            while sources and place in hunk.new:
                source, old_place = sources.pop()
                if old_place not in source.old:
                    continue
                if _only_reorders(hunk, source):
                    hunk.edit.reordered += 1
                    break
                _move_block(hunk, place, source, old_place)


def _only_reorders(hunk: _Open, source: _Open) -> bool:
    if hunk is source or hunk.edit is not source.edit:
        return False
    return not (hunk.declares_functions or source.declares_functions)


def _move_block(hunk: _Open, place: int, source: _Open, old_place: int) -> None:
    """A moved line takes along the equal lines above and below it, however short."""
    new_keys, old_keys = hunk.hunk.new.keys, source.hunk.old.keys
    for new, old, step in ((place, old_place, 1), (place - 1, old_place - 1, -1)):
        while 0 <= new < len(new_keys) and 0 <= old < len(old_keys):
            if not new_keys[new]:
                new += step
            elif not old_keys[old]:
                old += step
            elif new_keys[new] == old_keys[old] and new in hunk.new and old in source.old:
                hunk.inherit(new, source, old)
                hunk.edit.moved += 1
                del source.old[old], hunk.new[new]
                new, old = new + step, old + step
            else:
                break


def _close(unmatched: _Open) -> None:
    edit = unmatched.edit
    old_start, new_start, old, _, _ = unmatched.hunk
    unchanged = new_start - len(edit.marks)
    edit.marks += edit.old_marks[old_start - unchanged : old_start]
    edit.marks.fromlist(unmatched.marks)
    edit.written += [CodeLine(new_start + place, key) for place, key in unmatched.new.items()]
    edit.removed += [CodeLine(old_start + place, key) for place, key in unmatched.old.items()]
    if unmatched.new and not unmatched.old:
        edit.insertions.append(old_start + min(next(iter(unmatched.new)), len(old.keys)))
