"""Scores every change after the cut, through the code that `score` uses."""

from collections import defaultdict
from typing import Any

import numpy as np
from tqdm import tqdm

from mining.errors import FaultcastError
from mining.mine import History
from models.assessment import assess
from models.backtest.baselines import baseline_scores
from models.backtest.labels import Outcome, Truth
from models.backtest.predictions import Predictions
from models.catch_up import Follower
from models.ranker.model import PAPER_SCORES, Ranker, paper_estimates


def predict(follower: Follower, base: Ranker, known: History, truth: Truth) -> Predictions:
    """`follower` and `known` stand at the cut. Only the label columns come from `truth`."""
    model, blobs = follower.model, follower.reader.repository.blobs
    levels, walk = model.manifest.levels, follower.walk_to(truth.history.changes[-1].commit)
    table: defaultdict[str, list[Any]] = defaultdict(list)
    touches, features = [], []
    steps = tqdm(follower.steps(walk), "Scoring later changes", len(walk.changes), disable=None)
    for step in steps:
        found = assess(model, blobs, step)
        if found.paper_scores is None:
            continue
        features.append(found.features)
        file_levels = levels.file_levels(found.risks, found.risk)
        for row, place in enumerate(found.places):
            edit = step.edits[place]
            touches.append(len(model.summary.touches.change) + place)
            cells = {
                "commit": step.change.commit,
                "path": edit.patch.path,
                "risk": found.risks[row],
                "rank": row + 1,
                "level": file_levels[row],
                "change_risk": found.risk,
                "change_level": levels.level(found.risk),
                "lines_added": edit.lines_added,
                "lines_deleted": edit.lines_deleted,
                "code_added": len(edit.written),
                **paper_estimates(found.paper_scores[row]),
                **dict(zip(PAPER_SCORES, found.paper_scores[row].tolist(), strict=True)),
                **truth.outcomes.get((step.change.commit, edit.patch.path), Outcome())._asdict(),
            }
            for name, value in cells.items():
                table[name].append(value)
    if not touches:
        raise FaultcastError(
            "No production Java file changes after the cut, so there is nothing to score. "
            "Name an earlier commit with --cut."
        )
    rows = np.concatenate(features)
    return Predictions(
        **{name: np.array(column) for name, column in table.items()},
        **baseline_scores(known, model.summary, np.array(touches), rows),
        builtin=base.risks(rows),
    )
