"""The chance that each change since a good commit caused a failure.

One of the changes is taken to be the cause. Its chance is proportional to exp(the sum of weight
times feature). `python -m benchmarks.suspects --fit` fits `WEIGHTS`.
"""

from collections.abc import Sequence

import numpy as np

from faultcast.mining.features.table import feature_rows
from faultcast.mining.git.records import Change
from faultcast.mining.support.progress import progress
from faultcast.mining.suspects.ties import Candidate, Ties
from faultcast.mining.suspects.words import words_of
from faultcast.models.scoring.cursor import Cursor

WEIGHTS = {
    "risk": 0.2,
    "lines_removed": 0.42,
    "named_test": 0.3,
    "words": 2.69,
    "message_words": 1.08,
    "file_words": 1.22,
}
# Too few regressions come with a trace to fit these, so they are set by judgement.
TRACE_WEIGHTS = {"frame_function": 2.5, "frame_line": 1.5, "frame_file": 1.0}
_FRAME_DECAY = 0.15  # each frame further out counts this much less
_FOCUS_POWER = -0.25
_LEAST_RISK = 0.01


def read_candidates(cursor: Cursor, changes: Sequence[Change]) -> list[Candidate]:
    """The cursor's timeline must hold the changes. A merge that only joins a branch is left out."""
    ranker, timeline = cursor.model.ranker, cursor.timeline
    numbers = {commit: number for number, commit in enumerate(timeline.commits)}
    own = [change for change in changes if not change.joins]
    candidates = []
    for traced in progress(cursor.read_earlier(own), "Reading changes", len(own)):
        number = numbers[traced.change.commit]
        rows = feature_rows(traced, timeline, number, None, average_fixes=True)
        rows = rows[[edit.is_read for edit in traced.edits]]
        candidates.append(
            Candidate(
                traced.change,
                number,
                ranker.change_risk(rows, ranker.risks(rows)) if len(rows) else 0.0,
                sum(len(edit.removed) for edit in traced.edits),
                [edit.patch.path for edit in traced.edits],
                traced.test_paths,
                words_of(traced),
            )
        )
    return candidates


def suspect_features(candidates: Sequence[Candidate], ties: Ties) -> dict[str, np.ndarray]:
    closeness = {frame.number: 1 / (1 + _FRAME_DECAY * at) for at, frame in enumerate(ties.frames)}
    # A change to many files meets some frame of almost any trace.
    focus = np.array([max(1, len(candidate.paths)) ** _FOCUS_POWER for candidate in candidates])
    frames = {
        "frame_function": [[frame for frame, _ in own] for own in ties.changed_functions],
        "frame_line": [
            [frame for frame, edit in own if frame.key in edit.added]
            for own in ties.changed_functions
        ],
        "frame_file": ties.changed_files,
    }
    return {
        "risk": np.log([candidate.risk + _LEAST_RISK for candidate in candidates]),
        "lines_removed": np.log1p([candidate.lines_removed for candidate in candidates]),
        "named_test": np.array([bool(tests) for tests in ties.named_tests], float),
        **ties.likeness,
        **{
            name: focus
            * np.array([max((closeness[frame.number] for frame in own), default=0) for own in each])
            for name, each in frames.items()
        },
    }


def chances(features: dict[str, np.ndarray]) -> np.ndarray:
    weights = WEIGHTS | TRACE_WEIGHTS
    odds = np.exp(sum(weight * features[name] for name, weight in weights.items()))
    return np.asarray(odds / odds.sum())


def next_to_test(
    changes: Sequence[Change], chance_of: dict[str, float]
) -> tuple[str, float] | None:
    """The commit that best halves the chance, and the chance that the failure shows there.

    `changes` are all that lead to the bad commit, oldest first. None if no commit on the main
    line parts the suspects.
    """
    total, count, splits = 0.0, 0, []
    for change in changes:
        total, count = total + chance_of.get(change.commit, 0), count + (change.commit in chance_of)
        # A commit on the main line holds all the changes that are listed before it.
        if not change.depth and 0 < count < len(chance_of):
            splits.append((change.commit, total))
    return min(splits, key=lambda split: abs(split[1] - 0.5), default=None)
