"""The size and spread of a change, for one file and as a whole."""

import math
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.languages.registry import language_of, stem_of

_HUNK_GAP = 3  # lines; new code that lies further apart counts as two hunks
# Tests beyond these shares say nothing more about the code, and would only let a change pad itself.
_TEST_FILES_FOR_EACH_FILE, _TEST_LINES_FOR_EACH_LINE = 2, 20
# Stored models were fitted on what this matches, so it must not change.
_SUBJECT_OF_UPKEEP = re.compile(
    r"\b(?:refactor|clean|renam|simplif|remov|deprecat|javadoc|format|style|warning|typo|unused"
    r"|minor|tidy|inline|extract|mov(?:e|ing)|final\b)",
    re.IGNORECASE,
)


class DiffFeatures(NamedTuple):
    lines_added: int
    lines_deleted: int
    code_added: int
    code_deleted: int
    code_moved: int
    other_added: int  # comments, imports, blank and reformatted lines
    hunks: int
    insertions: int
    is_new: bool
    file_lines: int


class ChangeFeatures(NamedTuple):
    change_files: int
    change_folders: int
    change_modules: int
    change_code_added: int
    change_code_deleted: int
    change_entropy: float
    change_commits: int
    change_is_fix: bool
    change_is_tidying: bool
    test_files: int
    test_lines: int


class ShareFeatures(NamedTuple):
    """The file's part in its change."""

    code_share: float
    larger_files: int
    own_test_changed: bool
    repeated_share: float  # of its new lines, those that the change writes more than once


def diff_features(edit: FileEdit) -> DiffFeatures:
    lines = [line for line, _ in edit.written]
    return DiffFeatures(
        edit.lines_added,
        edit.lines_deleted,
        len(lines),
        len(edit.removed),
        edit.moved,
        max(0, edit.lines_added - len(lines) - edit.moved),
        bool(lines) + sum(line - before > _HUNK_GAP for before, line in pairwise(lines)),
        len(edit.insertions),
        edit.patch.old_blob is None,
        len(edit.marks),
    )


def change_features(traced: TracedChange) -> ChangeFeatures:
    shape, change = traced.shape, traced.change
    paths = [edit.patch.path for edit in traced.edits if edit.changes_code]
    churn = [len(edit.written) + len(edit.removed) for edit in traced.edits if edit.changes_code]
    total = sum(churn)
    messages = [change.message, *(inner.message for inner in change.merged)]
    subjects = [text.partition("\n")[0] for text in messages if not text.startswith("Merge ")]
    return ChangeFeatures(
        shape.code_files,
        len({path.rpartition("/")[0] for path in paths}),
        len({f"/{path}".partition("/src/")[0] if "src/" in path else "" for path in paths}),
        shape.code_added,
        shape.code_deleted,
        sum(lines / total * math.log2(total / lines) for lines in churn),
        max(1, len(subjects)),
        # By the message alone, because an open pull request is scored without a tracker.
        FixFinder().judge(change, shape).is_fix,
        bool(subjects) and all(map(_SUBJECT_OF_UPKEEP.search, subjects)),
        min(shape.test_files, _TEST_FILES_FOR_EACH_FILE * (shape.code_files + 1)),
        min(traced.test_lines, _TEST_LINES_FOR_EACH_LINE * (total + 10)),
    )


def share_features(traced: TracedChange) -> list[ShareFeatures]:
    sizes = [len(edit.written) for edit in traced.edits]
    larger = {size: place for place, size in reversed(list(enumerate(sorted(sizes, reverse=True))))}
    total = max(1, sum(sizes))
    tested = {language_of(path).paths.tested_stem(stem_of(path)) for path in traced.test_paths}
    copies = Counter(key for edit in traced.edits for _, key in edit.written)
    return [
        ShareFeatures(
            size / total,
            larger[size],
            stem_of(edit.patch.path) in tested,
            sum(copies[key] > 1 for _, key in edit.written) / max(1, size),
        )
        for size, edit in zip(sizes, traced.edits, strict=True)
    ]
