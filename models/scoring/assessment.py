"""Scores one change. `score` and `backtest` both come through here."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from faultcast.mining.features.table import COLUMN, feature_rows
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.versions.metrics.process import Revision, revisions_in_year
from faultcast.models.ranker.model import combine_risks
from faultcast.models.scorers.interface import ChangedFile
from faultcast.models.scorers.registry import Scores
from faultcast.models.storage.loading import Model, TrainedParts

_NEW_AUTHOR = -1


@dataclass(frozen=True)
class Assessment:
    """The files that a change leaves to review, in inspection order."""

    places: list[int]  # in the change's edits
    features: np.ndarray
    scores: Scores  # each scorer's outputs, and under its own name their joint estimate
    risks: np.ndarray
    risk: float  # of the whole change


@dataclass(frozen=True)
class Assessor:
    model: Model
    history: History  # must stand just before each change that is assessed
    snapshot_paths: Mapping[int, str]  # by file number

    def assess(self, traced: TracedChange) -> Assessment:
        ranker, trained = self.model.ranker, self.model.trained
        places = np.flatnonzero([edit.patch.blob is not None for edit in traced.edits])
        features = feature_rows(self.history, traced)[places]
        risks, scores = ranker.risks(features), {}
        if trained and len(places):
            riskiest_first = np.argsort(-risks, kind="stable")
            places, features = places[riskiest_first], features[riskiest_first]
            rows = zip(places.tolist(), features, strict=True)
            outputs = trained.panel.score([self._file(trained, traced, *row) for row in rows])
            scores = {**outputs, **trained.panel.estimates(outputs)}
            risks = ranker.risks(features, scores)
        order = np.lexsort((places, -features[:, COLUMN["lines_added"]], -risks))
        return Assessment(
            places[order].tolist(),
            features[order],
            {name: column[order] for name, column in scores.items()},
            risks[order],
            combine_risks(risks, ranker.overlap),
        )

    def _file(
        self, trained: TrainedParts, traced: TracedChange, place: int, features: np.ndarray
    ) -> ChangedFile:
        edit, file = traced.edits[place], traced.files[place]
        author = self.history.authors.get(traced.change.author, _NEW_AUTHOR)
        past = revisions_in_year(self.history, file.edits if file else [], traced.clock.elapsed)
        return ChangedFile(
            edit.patch.path,
            edit.after,
            edit.written_lines,
            features,
            [Revision(author, edit.lines_added, edit.lines_deleted), *past],
            trained.snapshot,
            self.snapshot_paths.get(file.number) if file else None,
        )
