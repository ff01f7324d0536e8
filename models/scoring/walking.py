"""Visits each change of a range with a cursor that stands just before it."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from faultcast.mining.git.commits import walk_as_one
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.support.progress import progress
from faultcast.models.scoring.cursor import Cursor
from faultcast.syntax.languages.registry import SOURCE_GLOBS


def visit(
    repository: Repository, changes: Sequence[Change], cursor_for: Callable[[str], Cursor]
) -> Iterator[tuple[Change, Cursor, TracedChange]]:
    """Each change, read as the pull request from its parent would be. A root has no parent."""
    changes = [change for change in changes if change.parent]
    pairs = [(change.commit, change.parent) for change in changes]
    merged_into, on_line = [], None
    for change in reversed(changes):
        on_line = on_line if change.depth else change.parent
        merged_into.append(on_line)
    patches = stream_patches(repository, pairs, SOURCE_GLOBS)
    listed = zip(changes, patches, reversed(merged_into), strict=True)
    for change, its_patches, line in progress(listed, "Scoring changes", len(changes)):
        assert change.parent
        cursor, as_one = cursor_for(change.parent), change
        if change.joins or (change.depth and change.merged):
            mailmap_at = change.parent if cursor.needs_authors else None
            as_one = walk_as_one(repository, change.commit, change.parent, mailmap_at)
        cursor.move_to(change.parent, trace_to=line)
        yield change, cursor, cursor.read(replace(as_one, depth=0), its_patches)
        cursor.step_over(change, its_patches)
