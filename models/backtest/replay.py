"""Scores every change after the cut, through the code that `score` uses."""

from collections import defaultdict
from typing import Any

import numpy as np
from tqdm import tqdm

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.backtest.baselines import baseline_scores
from faultcast.models.backtest.labels import Outcome, Truth
from faultcast.models.backtest.predictions import Predictions
from faultcast.models.ranker.model import Ranker
from faultcast.models.scoring.cursor import HistoryCursor


def predict(cursor: HistoryCursor, base: Ranker, known: Dataset, truth: Truth) -> Predictions:
    """`follower` and `known` stand at the cut. Only the label columns come from `truth`."""
    model, history = cursor.assessor.model, cursor.reader.history
    levels, walk = model.manifest.levels, cursor.walk_to(truth.dataset.changes[-1].commit)
    table: defaultdict[str, list[Any]] = defaultdict(list)
    edits, features = [], []
    later = tqdm(cursor.changes(walk), "Scoring later changes", len(walk.changes), disable=None)
    for traced in later:
        found = cursor.assessor.assess(traced)
        if not found.places:
            continue
        features.append(found.features)
        file_levels = levels.file_levels(found.risks, found.risk)
        for row, place in enumerate(found.places):
            edit = traced.edits[place]
            edits.append(len(history.edits.change) + place)
            cells = {
                "commit": traced.change.commit,
                "path": edit.patch.path,
                "risk": found.risks[row],
                "rank": row + 1,
                "level": file_levels[row],
                "change_risk": found.risk,
                "change_level": levels.level(found.risk),
                "lines_added": edit.lines_added,
                "lines_deleted": edit.lines_deleted,
                "code_added": len(edit.written),
                **{name: column[row] for name, column in found.scores.items()},
                **truth.outcomes.get((traced.change.commit, edit.patch.path), Outcome())._asdict(),
            }
            for name, value in cells.items():
                table[name].append(value)
    if not edits:
        raise FaultcastError(
            "No production Java file changes after the cut, so there is nothing to score. "
            "Name an earlier commit with --cut."
        )
    rows = np.concatenate(features)
    return Predictions(
        **{name: np.array(column) for name, column in table.items()},
        **baseline_scores(known, history, np.array(edits), rows),
        builtin=base.risks(rows),
    )
