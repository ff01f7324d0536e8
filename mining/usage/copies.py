"""The one copy of some code that missed an edit which the change made in the others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from faultcast.mining.usage.change import ChangedCode, FilePair, Leftover, Spot
from faultcast.mining.usage.limits import MAX_NEIGHBOURS
from faultcast.syntax.differences.records import Difference, Kind
from faultcast.syntax.languages.name_rules import folder_of
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.names.file_names import WORD, FileNames
from faultcast.syntax.structure.functions import function_at

_MAX_LINES = 4  # of an edit that is looked for
_MIN_LENGTH = 14  # of a line that is a copy, and not the same by chance
_AROUND = 4  # lines of code on each side that are compared
_MIN_SHARED = 30  # characters in those lines, where the edit was made several times
_MIN_SHARED_ONCE = 120  # where it was made once
_MIN_SHARED_LINES = 2  # beyond brackets, for an edit that is not of the kinds below
_NEAR = 8  # lines from another edit, which may do the same in another way
_OF_DECLARATIONS = {Kind.NEW_CODE, Kind.DELETED_CODE, Kind.DECLARATION_CHANGED}
# An edit that is made once may be meant for that place alone, unless it is of such a kind.
_MENDING = {
    *(Kind.CONDITION_CHANGED, Kind.CONDITION_ADDED, Kind.BOUND_CHANGED, Kind.EXIT_ADDED),
    Kind.RETURN_CHANGED,
}


class _Edit(NamedTuple):
    """Lines are compared without their layout."""

    changed: FilePair
    old: tuple[bytes, ...]
    new: tuple[bytes, ...]
    old_start: int  # counted from 0
    old_end: int
    line: int  # in the new file
    is_mending: bool


def missed_copies(change: ChangedCode, checks: Sequence[Difference]) -> Iterator[Leftover]:
    """Only the edits that `checks` tell are looked for, since the others change no behaviour."""
    groups: defaultdict[object, list[_Edit]] = defaultdict(list)
    for changed in change.files:
        for edit in _edits(changed, [each for each in checks if each.path == changed.new.path]):
            groups[edit.old, edit.new].append(edit)
    for edits in groups.values():
        first = edits[0]
        # Code is often taken out because its copy now does the work for both.
        if not first.new or (len(edits) == 1 and (not first.is_mending or _adds_a_feature(first))):
            continue
        if len(copies := list(_copies(change, edits))) != 1 or not _fits(change, first, copies[0]):
            continue
        old = _quote(first.changed.old, first.old_start + 1, first.old, first.new)
        new = _quote(first.changed.new, first.line, first.new, first.old)
        pattern = "copy rewritten" if old else "copy added"
        if new:
            quoted = (old, new) if old else (new,)
            count = () if len(edits) == 1 else (len(edits),)
            pattern += " often" if count else ""
            yield Leftover(pattern, (*quoted, *count), Spot(first.changed.new, first.line), copies)


def _adds_a_feature(edit: _Edit) -> bool:
    """Whether it uses a field that the file did not have, such as a new option."""
    old, new = edit.changed.old, edit.changed.new
    written = _quote(new, edit.line, edit.new, edit.old)
    fresh = (name for name in WORD.findall(written) if not old.mentions(name))
    return any(use.qualifier and not use.call for name in fresh for use in new.uses(name))


def _edits(changed: FilePair, checks: Sequence[Difference]) -> Iterator[_Edit]:
    for hunk in changed.edit.hunks if changed.edit.patch.old_blob else ():
        old_end, new_end = hunk.old_start + len(hunk.old.keys), hunk.new_start + len(hunk.new.keys)
        told = {e.kind for e in checks if e.start <= new_end + 1 and hunk.new_start <= e.end}
        old, new = (tuple(filter(None, side.keys)) for side in (hunk.old, hunk.new))
        is_small = max(len(old), len(new)) <= _MAX_LINES
        before, after = (b"".join(side).translate(None, b"{}") for side in (old, new))
        if told - _OF_DECLARATIONS and is_small and before != after:
            line, is_mending = hunk.new_start + 1, not told.isdisjoint(_MENDING)
            yield _Edit(changed, old, new, hunk.old_start, old_end, line, is_mending)


def _copies(change: ChangedCode, edits: list[_Edit]) -> Iterator[Spot]:
    """Places that read as the edited ones did before, with much the same lines around them."""
    first = edits[0]
    home, keys = first.changed.new, first.changed.old.keys
    start, end = first.old_start, first.old_end
    sides = [_around(each.changed.old.keys, each.old_start, each.old_end) for each in edits]
    above, below = (_shared([side[way] for side in sides]) for way in (0, 1))
    if len(edits) == 1:
        least = _MIN_SHARED_ONCE
    else:
        least = max(_MIN_SHARED, sum(map(len, above + below)) // 2)
    clues = range(start, end) if first.old else range(max(0, start - 1), min(end + 1, len(keys)))
    clue = max(clues, key=lambda line: len(keys[line]), default=None)
    if clue is None or len(keys[clue]) < _MIN_LENGTH:
        return
    text, snapshot = first.changed.old.source.lines[clue].strip(), change.after.snapshot
    beside = snapshot.tree.in_folder(folder_of(home.path))[:MAX_NEIGHBOURS] if edits[1:] else ()
    paths = [*(each.changed.new.path for each in edits), *beside]
    for file in snapshot.files(paths, home.rules.family):
        if change.scope.skip_reason(file.path) or text not in file.source.text:
            continue
        for found in (line for line, key in enumerate(file.keys) if key == keys[clue]):
            there = found - (clue - start)
            if there < 0 or file.keys[there : there + end - start] != keys[start:end]:
                continue
            own_above, own_below = _around(file.keys, there, there + end - start)
            same_above, same_below = _shared([above, own_above]), _shared([below, own_below])
            same = same_above + same_below if first.old or (same_above and same_below) else []
            own_length = sum(map(len, first.old)) if edits[1:] and first.is_mending else 0
            is_new_there = first.new and set(first.new) <= {*own_above, *own_below}
            is_alike = first.is_mending or sum(len(key) > 2 for key in same) >= _MIN_SHARED_LINES
            if is_alike and sum(map(len, same)) + own_length >= least and not is_new_there:
                yield Spot(file, there + 1)


def _around(keys: list[bytes], start: int, end: int) -> tuple[list[bytes], list[bytes]]:
    """The nearest lines of code above and below, each starting with the nearest."""
    above, below = keys[max(0, start - 4 * _AROUND) : start][::-1], keys[end : end + 4 * _AROUND]
    return [*filter(None, above)][:_AROUND], [*filter(None, below)][:_AROUND]


def _shared(runs: list[list[bytes]]) -> list[bytes]:
    """The lines with which all the runs start."""
    same = []
    for lines in zip(*runs, strict=False):
        if len(set(lines)) > 1:
            break
        same.append(lines[0])
    return same


def _fits(change: ChangedCode, edit: _Edit, copy: Spot) -> bool:
    """Whether the edit could be made in the copy, and the change does nothing else there."""
    function = function_at(copy.file.source, copy.line)
    home = function_at(edit.changed.new.source, edit.line)
    start, end = copy.line - _NEAR, copy.line + _NEAR
    if function and (function != home or copy.file is not edit.changed.new):
        start, end = function.start, function.end
    edited = (line for each in change.files if each.new is copy.file for line in each.edited_lines)
    if any(start <= line <= end for line in edited):
        return False
    old_words, new_words = (
        set(WORD.findall(b" ".join(lines).decode(errors="replace")))
        for lines in (
            edit.changed.old.source.lines[edit.old_start : edit.old_end],
            edit.changed.new.source.lines[edit.line - 1 : edit.line - 1 + len(edit.new)],
        )
    )
    written = (use for word in new_words - old_words for use in edit.changed.new.uses(word))
    values = {
        use.name
        for use in written
        if use.line == edit.line
        and use.node.type == "identifier"
        and not (use.qualifier or use.call)
    }
    if any(name.islower() and not copy.file.mentions(name) for name in values):
        return False
    if not (function and home):
        return bool(edit.old) and not (function or home)
    there = b" ".join(copy.file.source.lines[function.start - 1 : function.end])
    return not any(
        declared.is_local and not re.search(rb"\b%b\b" % re.escape(word.encode()), there)
        for word in new_words - old_words
        for declared in edit.changed.new.declarations(word)
        if home.start <= declared.node.start_point[0] + 1 < edit.line
    )


def _quote(file: FileNames, start: int, own: Sequence[bytes], other: Sequence[bytes]) -> str:
    """Those of an edit's lines that its other side lacks, on one line."""
    lines = (line for line in range(start - 1, len(file.keys)) if file.keys[line])
    differing = (line for line in islice(lines, len(own)) if file.keys[line] not in other)
    text = b" ".join(file.source.lines[line].strip() for line in differing)
    return masked(text.decode(errors="replace"))
