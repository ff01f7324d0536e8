"""What a change does to code that was there before, which is where regressions come from."""

from bisect import bisect_right
from typing import NamedTuple

from faultcast.mining.features.syntax import Tally
from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.languages.registry import FOLDERS, folder_of_language

LANGUAGE_FEATURES = tuple(f"is_{folder}" for folder in FOLDERS)
_REMOVED_KINDS = ("branches", "comparisons", "exits", "handlers", "throws", "concurrency", "nulls")


class ReworkFeatures(NamedTuple):
    removed_branches: int
    removed_comparisons: int
    removed_exits: int
    removed_handlers: int
    removed_throws: int
    removed_concurrency: int
    removed_nulls: int
    removed_calls: int
    removed_annotations: int
    lost_tokens: int  # distinct tokens that the new code does not have
    removed_indent: float
    new_functions: int
    removed_functions: int
    # These describe the new code inside functions that existed.
    inner_lines: int
    inner_branches: int
    inner_comparisons: int
    inner_exits: int
    inner_assignments: int
    inner_indent: float
    code_reordered: int
    code_renamed: int
    is_deleted: bool
    tokens_differ: bool


def rework_features(edit: FileEdit, new: Tally, old: Tally) -> ReworkFeatures:
    is_edit = edit.patch.old_blob and edit.patch.blob
    headers, old_headers = (_headers(edit, code) if is_edit else {} for code in (new, old))
    born = [at for at, name in headers.items() if name not in old_headers.values()]
    inner = new if is_edit and not born else Tally(edit.language, _outside(edit, new, born))
    return ReworkFeatures._make(
        [
            *map(old.of, _REMOVED_KINDS),
            old.calls,
            old.annotations,
            len(old.counts.keys() - new.counts.keys()),
            old.mean_indent,
            len(born),
            len(set(old_headers.values()).difference(headers.values())),
            len(inner.lines),
            *map(inner.of, ("branches", "comparisons", "exits", "assignments")),
            inner.mean_indent,
            edit.reordered,
            edit.renamed,
            edit.patch.blob is None,
            edit.tokens_differ,
        ]
    )


def language_features(path: str) -> tuple[bool, ...]:
    own = folder_of_language(path)
    return tuple(folder == own for folder in FOLDERS)


def _headers(edit: FileEdit, code: Tally) -> dict[int, bytes]:
    """The names of the functions that start in the lines, by their place there."""
    found, line, end = {}, 0, 0
    for header in edit.language.function_start.finditer(code.text) if code.calls else ():
        line, end = line + code.text.count(b"\n", end, header.start()), header.start()
        found[line] = header[header.lastindex or 0]
    return found


def _outside(edit: FileEdit, new: Tally, born: list[int]) -> list[bytes]:
    """The new lines that precede any new function in their hunk."""
    if not born:
        return []
    starts = [hunk.new_start for hunk in edit.hunks]
    hunk_of = [bisect_right(starts, line) for line, _ in edit.written]
    first_born = {hunk_of[at]: at for at in reversed(born)}
    return [line for at, line in enumerate(new.lines) if at < first_born.get(hunk_of[at], at + 1)]
