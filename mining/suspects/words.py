"""The words of a change, and of the text that reports a failure."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.languages.secrets import masked

_NAME = re.compile(r"[A-Za-z_]\w{2,80}")
_PART = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}")
_KEPT_TEXT = 30_000  # characters
_MAX_FILES = 40  # of one change, whose functions are looked up


@dataclass(frozen=True)
class ChangeWords:
    by_file: list[set[str]]  # for each edit of production code: its lines, functions and name
    message: set[str]
    whole: set[str]  # those, and the words of its edits to tests
    text: str  # the start of all that they come from


def words_in(text: str) -> set[str]:
    """`mergeParams` also gives `merge` and `param`, so that prose can match code."""
    return {part for name in set(_NAME.findall(text)) for part in _parts(name)}


@lru_cache(maxsize=100_000)
def _parts(name: str) -> tuple[str, ...]:
    return tuple(part.lower().removesuffix("s") for part in (name, *_PART.findall(name)))


def words_of(traced: TracedChange) -> ChangeWords:
    edits = [edit for edit in traced.edits if edit.tokens_differ]
    files = [
        " ".join([stem_of(edit.patch.path), *(_functions(edit) if at < _MAX_FILES else ())])
        + b"".join(b"\n" + hunk.old.code + hunk.new.code for hunk in edit.hunks).decode(
            errors="replace"
        )
        for at, edit in enumerate(edits)
    ]
    tests = [patch.body for patch in traced.patches if patch.path in traced.test_paths]
    message = "\n".join(commit.message for commit in (traced.change, *traced.change.merged))
    by_file, said = list(map(words_in, files)), words_in(message)
    whole = said.union(*by_file, words_in(b"\n".join(tests).decode(errors="replace")))
    shown = [
        message,
        *(file.partition("\n")[0] for file in files),
        *(edit.patch.body[:_KEPT_TEXT].decode(errors="replace") for edit in edits),
    ]
    text = "\n".join([*shown, ""])[:_KEPT_TEXT].rpartition("\n")[0]
    return ChangeWords(by_file, said, whole, text)


def shared_names(words: ChangeWords, weights: Mapping[str, float], most: int) -> list[str]:
    """The change's own spelling of the words that weigh most. No secret is among them."""
    names = sorted(set(_NAME.findall(masked(words.text))), key=lambda name: (len(name), name))
    spelled = {_parts(name)[0]: name for name in names if _parts(name)[0] in weights}
    best = sorted(spelled, key=lambda word: (-weights[word], -len(word)))
    return [spelled[word] for word in best[:most]]


def _functions(edit: FileEdit) -> set[str]:
    """The name in the last function header above each changed line. Parsing would take too long."""
    text, line, end, starts = edit.after.text, 0, 0, []
    for header in edit.language.function_start.finditer(text):
        line, end = line + text.count(b"\n", end, header.start()), header.start()
        starts.append((line, header[header.lastindex or 0].decode(errors="replace")))
    lines = {
        hunk.new_start + at
        for hunk in edit.hunks
        if any(hunk.old.keys) or any(hunk.new.keys)
        for at in [at for at, key in enumerate(hunk.new.keys) if key] or [-1]
    }
    places = {bisect_right(starts, line, key=lambda start: start[0]) for line in lines}
    return {starts[place - 1][1] for place in places if place}
