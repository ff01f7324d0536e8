"""The earlier changes to one function, read from the earlier versions of its file.

The function is followed backwards by its identity, into another file if it came from one. A version
is parsed only if the function's text is not found in it again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from msgspec import Struct

from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.support.sequences import shared_start
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.mining.timeline.timeline import NONE, Timeline
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.identity import (
    MemberText,
    declaration_at,
    find_again,
    find_in_tree,
)

RECENT_EDITS = 25  # of the file; beyond these, only its fixes are read
OLDER_FIXES = 25
_THOROUGH_EDITS = 400
_MESSAGES_AT_ONCE = 30
_BYTES_COMPARED, _FEWEST_EDITS = 150_000, 5  # a long function has fewer of its versions read
_NEAREST_FILES = 20  # of one change, in which a function that is new to its file is looked for
_MIN_MOVED_WORDS = 6  # shorter code is alike in two files by chance


class PastEdit(Struct, frozen=True):
    """What one earlier change did to a function."""

    change: int
    is_fix: bool
    is_recent: bool  # no change between it and now was passed over
    added: frozenset[bytes]  # lines, by their keys
    removed: frozenset[bytes]
    repeated: frozenset[bytes]  # of the added lines, those that the function then held twice
    created: bool
    path: str  # with `lines`, where the function stood after the change
    lines: range


class _Reach(NamedTuple):
    thorough: bool
    since: int | None


class _Step(NamedTuple):
    edit: int
    is_recent: bool
    before: MemberText | None
    after: MemberText


def function_past(
    view: RepositoryView,
    file: SourceFile,
    path: str,
    line: int,
    thorough: bool = False,
    since: int | None = None,
) -> list[PastEdit]:
    """The changes to the function, field or statement at this line of `file`, newest first.

    With `since`, every change from that number on is read, sweeps included, and no earlier one.
    """
    timeline, now = view.timeline, declaration_at(file, line)
    if now is None:
        return []
    past, steps = [], list(_steps(view, now, file.text, path, view.before, _Reach(thorough, since)))
    fixes = timeline.fixes_among(timeline.change[edit] for edit, *_ in steps)
    for edit, is_recent, before, after in steps:
        old, new = (side.keys_indented_like(now) if side else [] for side in (before, after))
        change = timeline.change[edit]
        if b"".join(old) != b"".join(new) and (is_recent or change in fixes):
            added = frozenset(Counter(new) - Counter(old))
            past.append(
                PastEdit(
                    change,
                    change in fixes,
                    is_recent,
                    added=added,
                    removed=frozenset(Counter(old) - Counter(new)),
                    repeated=added.intersection(Counter(new) - Counter(set(new))),
                    created=before is None,
                    path=timeline.path_of(edit),
                    lines=range(after.start, after.end + 1),
                )
            )
    return past


def edits_since(timeline: Timeline, path: str, end: int, since: int) -> Iterator[int]:
    """All edits of a file, through its renames, from change `end` back to change `since`."""
    edit = timeline.latest_edit(path, end)
    while edit != NONE and timeline.change[edit] >= since:
        yield edit
        edit = timeline.previous[edit]


def _steps(
    view: RepositoryView, known: MemberText, seen_in: bytes, path: str, end: int, reach: _Reach
) -> Iterator[_Step]:
    """The edits before change number `end` to the text of `known`, which stands in `seen_in`."""
    timeline, thorough = view.timeline, reach.thorough or reach.since is not None
    if reach.since is None:
        edits = timeline.past(path, end)
        recent = list(islice(edits, _THOROUGH_EDITS if thorough else RECENT_EDITS))
        wanted: Iterable[int] = chain(recent, islice(_possible_fixes(timeline, edits), OLDER_FIXES))
    else:
        recent = list(edits_since(timeline, path, end, reach.since))
        wanted = recent
    if not thorough:
        wanted = islice(wanted, max(_FEWEST_EDITS, _BYTES_COMPARED // (len(known.text) + 1)))
    for edit in wanted:
        old, new = _versions(view, edit)
        change = timeline.change[edit]
        if old is None or not new:
            continue
        if not (after := find_again(known, seen_in, new)):
            if timeline.depth[change]:  # a long-lived branch may lack what the main line has
                continue
            return
        if before := _version_before(view.blobs, timeline.blobs_of(edit), after):
            if before.text != after.text:
                yield _Step(edit, edit in recent, before, after)
            known, seen_in = before, old
            continue
        source = _moved_from(view, edit, after, thorough)
        yield _Step(edit, edit in recent, source[0] if source else None, after)
        if source:
            yield from _steps(view, *source, change, reach)
        return


def _possible_fixes(timeline: Timeline, edits: Iterator[int]) -> Iterator[int]:
    while batch := list(islice(edits, _MESSAGES_AT_ONCE)):
        possible = timeline.possible_fixes(timeline.change[edit] for edit in batch)
        yield from (edit for edit in batch if timeline.change[edit] in possible)


@lru_cache(maxsize=4096)  # successive changes to a function ask about the same earlier edits
def _version_before(
    reader: BlobReader, blobs: tuple[str | None, str | None], after: MemberText
) -> MemberText | None:
    old, new = reader.read_small(blobs)
    return find_again(after, new or b"", old or b"")


def _moved_from(
    view: RepositoryView, edit: int, function: MemberText, thorough: bool
) -> tuple[MemberText, bytes, str] | None:
    """The function as it stood in another file of the same change, that version, and its path."""
    timeline, language = view.timeline, function.language
    if len(function.fingerprint) < _MIN_MOVED_WORDS:
        return None
    here = timeline.path_of(edit)
    others = [
        (other, path)
        for other in timeline.edits_of(timeline.change[edit])
        if other != edit and timeline.blobs_of(other)[0]
        if language_of(path := timeline.path_of(other)).lexer is language.lexer
    ]
    others.sort(key=lambda other: -shared_start(here, other[1]))
    for other, path in others if thorough else others[:_NEAREST_FILES]:
        old, new = _versions(view, other)
        if not old or new is None:
            continue
        lost_a_line = any(old.count(mark) > new.count(mark) for mark in function.marks)
        if lost_a_line and (found := find_in_tree(function, new, old)):
            return found, old, path
    return None


def _versions(view: RepositoryView, edit: int) -> list[bytes | None]:
    """The file before and after an edit: empty where it did not exist, None where too large."""
    blobs = view.timeline.blobs_of(edit)
    contents = view.blobs.read_small(blobs)
    return [content if blob else b"" for blob, content in zip(blobs, contents, strict=True)]
