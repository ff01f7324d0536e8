"""Estimates the risk of one change. `score` and `backtest` both come through here."""

from itertools import chain

import numpy as np
from msgspec import Struct

from faultcast.mining.features.table import COLUMN, feature_rows
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import SWEEP_FILES
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.timeline.timeline import Timeline
from faultcast.mining.versions.metrics.process import Revision, revisions_in_year
from faultcast.models.scorers.interface import ChangedFile
from faultcast.models.scorers.registry import Scores
from faultcast.models.storage.loading import Model, TrainedParts
from faultcast.syntax.differences.records import Comparison, Harmless

RISK_WITHOUT_LOGIC = 0.003  # below that of any edit to logic, and above that of a comment
_NO_LOGIC = {
    *(Harmless.LOGGING, Harmless.MESSAGE, Harmless.REMARK, Harmless.RELEASE_NUMBER),
    *(Harmless.LAYOUT, Harmless.IMPORTS, Harmless.TEST),
}
_NEW_AUTHOR = -1
_MAX_ESTIMATED = 50  # files that get the scorers' estimates, unless the risk depends on those


class Assessment(Struct, frozen=True):
    """The files that a change leaves to review, in inspection order."""

    edits: list[FileEdit]
    features: np.ndarray
    scores: Scores  # each scorer's outputs, and under its own name their joint estimate; or NaN
    risks: np.ndarray
    risk: float  # of the whole change


def assess(
    model: Model,
    traced: TracedChange,
    timeline: Timeline,
    history: History | None,
    comparison: Comparison,
    every_file: bool,
) -> Assessment:
    """The timeline and the history must stand just before the change.

    With `every_file`, the scorers estimate all files that remain, and not only the riskiest.
    """
    ranker, trained = model.ranker, model.trained
    places = np.flatnonzero([edit.is_read for edit in traced.edits])
    # Reading the past fixes of all the files of a sweep would take longer than all the rest.
    is_sweep = len(traced.edits) >= SWEEP_FILES
    features = feature_rows(traced, timeline, len(timeline), history, is_sweep)[places]
    risks, scores = ranker.risks(features), {}
    if trained and history and len(places):
        riskiest_first = np.argsort(-risks, kind="stable")
        rows = [row for row in riskiest_first if traced.edits[places[row]].patch.blob]
        if not (every_file or any(ranker.scorer_weights.values())):
            rows = rows[:_MAX_ESTIMATED]
        files = [
            _file(trained, traced, history, timeline, places[row], features[row]) for row in rows
        ]
        for name, column in trained.scorers.score_with_estimates(files).items():
            scores[name] = np.full(len(places), np.nan)
            scores[name][rows] = column
        risks = ranker.risks(features, scores)
    without_logic = _files_without_logic(comparison)
    has_no_logic = [traced.edits[place].patch.path in without_logic for place in places]
    risks = np.where(has_no_logic, np.minimum(risks, RISK_WITHOUT_LOGIC), risks)
    order = np.lexsort((places, -features[:, COLUMN["lines_added"]], -risks))
    return Assessment(
        [traced.edits[place] for place in places[order]],
        features[order],
        {name: column[order] for name, column in scores.items()},
        risks[order],
        ranker.change_risk(features, risks),
    )


def _files_without_logic(comparison: Comparison) -> set[str]:
    """The files whose edits hold no logic at all. The ranker cannot tell that from tokens."""
    paths = {difference.path for difference in comparison.differences}
    return paths - {each.path for each in comparison.differences if each.harmless not in _NO_LOGIC}


def _file(
    trained: TrainedParts,
    traced: TracedChange,
    history: History,
    timeline: Timeline,
    place: int,
    features: np.ndarray,
) -> ChangedFile:
    edit, file = traced.edits[place], traced.files[place]
    author = history.authors.get(traced.change.author, _NEW_AUTHOR)
    past = revisions_in_year(history, file.edits if file else [], traced.clock.elapsed)
    names = chain(
        [edit.patch.old_path],
        map(timeline.path_of, timeline.past(edit.patch.old_path, len(timeline))),
    )
    return ChangedFile(
        edit.patch.path,
        edit.after,
        edit.written_lines,
        features,
        [Revision(author, edit.lines_added, edit.lines_deleted), *past],
        trained.snapshot,
        next(filter(trained.snapshot_paths.__contains__, names), None),
    )
