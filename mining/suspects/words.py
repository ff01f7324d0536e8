"""The words of a change, and of the text that reports a failure."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.languages.interface import Language

_NAME = re.compile(r"[A-Za-z_]\w{2,80}")
_PART = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}")
_MAX_FILES = 40  # of one change, whose functions are looked up


@dataclass(frozen=True)
class ChangeWords:
    code: set[str]  # the names in its changed lines
    functions: dict[str, set[str]]  # by path, for each production file whose code it changes
    tests: set[str]  # the names in its changed lines of tests
    test_paths: list[str]
    message: set[str]


def names_in(text: str | bytes) -> set[str]:
    return set(_NAME.findall(text if isinstance(text, str) else text.decode(errors="replace")))


def with_parts(names: set[str]) -> set[str]:
    """`mergeParams` also gives `merge` and `param`, so that prose can match code."""
    return {part for name in names for part in _parts(name)}


@lru_cache(maxsize=100_000)
def _parts(name: str) -> tuple[str, ...]:
    return tuple(part.lower().removesuffix("s") for part in (name, *_PART.findall(name)))


def words_of(traced: TracedChange) -> ChangeWords:
    edits = [edit for edit in traced.edits if edit.tokens_differ]
    code = [side.code for edit in edits for hunk in edit.hunks for side in (hunk.old, hunk.new)]
    tests = [patch.body for patch in traced.patches if patch.path in traced.test_paths]
    messages = [traced.change.message, *(inner.message for inner in traced.change.merged)]
    return ChangeWords(
        names_in(b"\n".join(code)),
        {
            edit.patch.path: _changed_functions(edit) if number < _MAX_FILES else set()
            for number, edit in enumerate(edits)
        },
        names_in(b"\n".join(tests)),
        traced.test_paths,
        names_in("\n".join(messages)),
    )


def headers(language: Language, text: bytes) -> list[tuple[int, str]]:
    """Each function's first line, counted from 0, and its name. A pattern finds them quickly."""
    found, line, end = [], 0, 0
    for header in language.function_start.finditer(text):
        line += text.count(b"\n", end, header.start())
        end = header.start()
        found.append((line, header[header.lastindex or 0].decode(errors="replace")))
    return found


def _changed_functions(edit: FileEdit) -> set[str]:
    """The function that starts last above each changed line."""
    starts = headers(edit.language, edit.after.text)
    lines = {
        hunk.new_start + at
        for hunk in edit.hunks
        if any(hunk.old.keys) or any(hunk.new.keys)
        for at in [at for at, key in enumerate(hunk.new.keys) if key] or [-1]
    }
    places = {bisect_right(starts, line, key=lambda start: start[0]) for line in lines}
    return {starts[place - 1][1] for place in places if place}
