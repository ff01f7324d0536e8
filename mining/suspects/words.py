"""The words of a change, and of the text that reports a failure."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.source import SourceFile

_NAME = re.compile(r"[A-Za-z_]\w{2,80}")
_PART = re.compile(r"[A-Z]{3,}(?![a-z])|[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}")
_RARE = 0.5  # of the greatest weight, for a word to be worth showing
_MAX_FILES = 40  # of one change, whose functions are looked up


class ChangeWords(Struct, frozen=True):
    by_file: list[set[str]]  # for each edit of production code: its lines, functions and name
    message: set[str]
    whole: set[str]  # those, and the words of its edits to tests
    sources: list[SourceFile]  # before and after, not yet read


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
    message = "\n".join([traced.change.message, *(inner.message for inner in traced.change.merged)])
    by_file, said = list(map(words_in, files)), words_in(message)
    whole = said.union(*by_file, words_in(b"\n".join(tests).decode(errors="replace")))
    sides = (side for edit in edits[:_MAX_FILES] for side in (edit.before, edit.after))
    return ChangeWords(
        by_file, said, whole, [SourceFile(side.language, side.read) for side in sides]
    )


def shared_names(words: ChangeWords, message: str, weights: Mapping[str, float]) -> list[str]:
    """The change's rare words among `weights`, as it spells them, the rarest first.

    A literal may be a secret, so only names in the code and words of the message are given.
    """
    code = [file.language.lexer.literal_or_comment.sub(b" ", file.read()) for file in words.sources]
    text = masked(message) + b" ".join([b"", *code]).decode(errors="replace")
    least = _RARE * max(weights.values(), default=0)
    spelled = {
        word: name
        for name in sorted(set(_NAME.findall(text)), key=lambda name: (len(name), name))
        if (word := _parts(name)[0]) in words.whole and word in weights and weights[word] >= least
    }
    return [
        spelled[word] for word in sorted(spelled, key=lambda word: (-weights[word], -len(word)))
    ]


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
