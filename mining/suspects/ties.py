"""Measures how closely each change is tied to the text that reports a failure."""

import math
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from faultcast.mining.git.records import Change
from faultcast.mining.suspects.traces import Frame, locate, printed_frames, without_folders
from faultcast.mining.suspects.words import ChangeWords, words_in
from faultcast.mining.timeline.function_past import PastEdit, edits_since, function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.languages.secrets import masked

_FILE_NAME = re.compile(r"[\w.-]+")
_SHORT_TEXT = 20  # the weight of words that every text is taken to have besides its own
_LENGTH_POWER = 0.35  # a long text shares more words by chance


class Candidate(Struct, frozen=True):
    """A change after the good commit."""

    change: Change
    number: int  # in the timeline
    risk: float  # 0 if it edits no production code
    lines_removed: int
    paths: Sequence[str]  # of its production files
    test_paths: Sequence[str]
    words: ChangeWords


class Ties(Struct, frozen=True):
    """Each list and array has an entry for each candidate."""

    frames: list[Frame]  # this one alone has an entry for each frame in production code
    changed_functions: list[list[tuple[Frame, PastEdit]]]
    changed_files: list[list[Frame]]
    named_tests: list[list[str]]
    likeness: dict[str, np.ndarray]  # of its words to the evidence; the closest change has 1
    word_weights: dict[
        str, float
    ]  # of the evidence's words that some change has; rare ones weigh more


def find_ties(view: RepositoryView, candidates: Sequence[Candidate], evidence: str) -> Ties:
    """`view` stands just after the bad commit."""
    timeline, first = view.timeline, min(candidate.number for candidate in candidates)
    production = (
        [path for path in timeline.paths if not view.scope.skip_reason(path)]
        if (printed := printed_frames(evidence))
        else []
    )
    frames = locate(view, printed, production)
    functions: dict[int, list[tuple[Frame, PastEdit]]] = {}
    files: dict[int, list[Frame]] = {}
    for frame in frames:
        for edit in function_past(view, frame.file, frame.path, frame.line, since=first):
            functions.setdefault(edit.change, []).append((frame, edit))
        for number in edits_since(timeline, frame.path, view.before, first):
            files.setdefault(timeline.change[number], []).append(frame)
    asked = words_in(masked(without_folders(evidence)))
    names = {part for name in _FILE_NAME.findall(evidence) for part in (name, *name.split("."))}
    whole = [candidate.words.whole for candidate in candidates]
    return Ties(
        frames,
        [functions.get(candidate.number, []) for candidate in candidates],
        [files.get(candidate.number, []) for candidate in candidates],
        [
            [path for path in candidate.test_paths if _is_named(path, names)]
            for candidate in candidates
        ],
        {
            "words": _likeness(asked, whole),
            "message_words": _likeness(
                asked, [candidate.words.message for candidate in candidates]
            ),
            "file_words": _best_file(asked, candidates),
        },
        {word: weight for word, weight in _weights(whole).items() if word in asked},
    )


def _is_named(path: str, names: set[str]) -> bool:
    """By its file's name, or as a class or module is, unless that is a plain word like `index`."""
    stem = stem_of(path)
    is_plain = stem.isalpha() and stem[1:].islower()
    return path.rpartition("/")[2] in names or (stem in names and not is_plain)


def _weights(texts: Sequence[set[str]]) -> dict[str, float]:
    """The square of each word's inverse document frequency."""
    counts = Counter(word for text in texts for word in text)
    return {word: math.log((len(texts) + 1) / (count + 0.5)) ** 2 for word, count in counts.items()}


def _likeness(asked: set[str], texts: Sequence[set[str]]) -> np.ndarray:
    weight = _weights(texts).__getitem__
    shared = np.array([math.fsum(map(weight, text & asked)) for text in texts])
    lengths = np.array([math.fsum(map(weight, text)) for text in texts])
    scores = shared / (_SHORT_TEXT + lengths) ** _LENGTH_POWER
    return np.asarray(scores / (scores.max(initial=0) or 1))


def _best_file(asked: set[str], candidates: Sequence[Candidate]) -> np.ndarray:
    """A large change can hide one edit that is very like the evidence."""
    by_file = [candidate.words.by_file for candidate in candidates]
    owners = np.repeat(np.arange(len(by_file)), list(map(len, by_file)))
    best = np.zeros(len(by_file))
    np.maximum.at(best, owners, _likeness(asked, [words for own in by_file for words in own]))
    return best
