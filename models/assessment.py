"""Scores one change. `score` and `backtest` both come through here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mining.features.table import COLUMN, feature_rows
from mining.git.blobs import BlobReader
from mining.metrics.process import Revision, revisions_in_year
from mining.steps import Step
from models.loading import Local, Model
from models.ranker.model import combine_risks

if TYPE_CHECKING:
    from models.papers import Reading

_NEW_AUTHOR = -1
_MIN_TOKENS = 128  # held back for each file that is still to be read


@dataclass(frozen=True)
class Assessment:
    """The files that a change leaves to review, in inspection order."""

    places: list[int]  # in the step's edits
    features: np.ndarray
    paper_scores: np.ndarray | None  # [files, PAPER_SCORES]
    risks: np.ndarray
    risk: float  # of the whole change


def assess(model: Model, blobs: BlobReader, step: Step) -> Assessment:
    """`model.summary` must stand just before the step."""
    places = np.flatnonzero([edit.patch.blob is not None for edit in step.edits])
    features = feature_rows(model.summary, step)[places]
    risks, paper_scores = model.ranker.risks(features), None
    if model.local and len(places):
        riskiest_first = np.argsort(-risks, kind="stable")
        places, features = places[riskiest_first], features[riskiest_first]
        readings = _read_files(model, model.local, blobs, step, places.tolist())
        paper_scores = model.local.papers.scores(readings, features)
        risks = model.ranker.risks(features, paper_scores)
    order = np.lexsort((places, -features[:, COLUMN["lines_added"]], -risks))
    return Assessment(
        places[order].tolist(),
        features[order],
        None if paper_scores is None else paper_scores[order],
        risks[order],
        combine_risks(risks, model.ranker.overlap),
    )


def _read_files(
    model: Model, local: Local, blobs: BlobReader, step: Step, places: list[int]
) -> list["Reading"]:
    from models.papers import ChangedFile

    summary = model.summary
    author = summary.authors.get(step.change.author, _NEW_AUTHOR)
    tokens_left = local.papers.token_budget
    readings = []
    for done, place in enumerate(places, 1):
        edit, file = step.edits[place], step.files[place]
        assert edit.patch.blob
        known = file is not None and file.number < len(local.snapshot_paths)
        past = revisions_in_year(summary, file.touches if file else [], step.clock.elapsed)
        changed = ChangedFile(
            edit.patch.path,
            local.snapshot_paths[file.number] if file and known else None,
            blobs.read(edit.patch.blob),
            edit.written_lines,
            [Revision(author, edit.lines_added, edit.lines_deleted), *past],
        )
        held_back = min(_MIN_TOKENS * (len(places) - done), tokens_left // 2)
        readings.append(local.papers.measure(local.snapshot, changed, tokens_left - held_back))
        tokens_left = max(0, tokens_left - readings[-1].tokens_read)
    return readings
