"""Scores every change after the cut, through the code that `score` uses, on all cores."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from joblib import cpu_count
from msgspec import Struct, field

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.evidence.gathering import gather_evidence
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.history.rules import Rules
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.fan_out import fan_out
from faultcast.models.backtest.baselines import baseline_scores
from faultcast.models.backtest.labels import Outcome, Truth
from faultcast.models.backtest.predictions import Predictions
from faultcast.models.ranker.checks import rank_checks
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.model import Ranker
from faultcast.models.scoring.assessment import RISK_WITHOUT_LOGIC, Assessment
from faultcast.models.scoring.comparison import compare_change
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.scoring.files import file_evidence
from faultcast.models.scoring.walking import visit
from faultcast.models.storage.loading import load_model

_CHANGES_PER_TASK = 300  # at least, since each task first catches up with the history
_SECONDS_PER_CHANGE = 0.02


class _Stretch(Struct):
    rows: list[dict[str, Any]] = field(default_factory=list)
    features: list[np.ndarray] = field(default_factory=list)
    checks: dict[str, list[str]] = field(default_factory=dict)


class Replayer(Struct, frozen=True):
    """Scores later changes with the model and the settings from the time of the cut."""

    git_dir: Path
    model: Path
    rules: Rules
    fixes: Sequence[str]
    inspected: Collection[str]  # the changes whose checks are wanted

    def predict(
        self, repository: Repository, base: Ranker, known: Dataset, truth: Truth
    ) -> tuple[Predictions, Mapping[str, list[str]]]:
        """Score every later change, and list the kinds of check that inspected changes get."""
        cut, tip = known.changes[-1].commit, truth.dataset.changes[-1].commit
        later = walk_changes(repository, tip, cut, mailmap_at=cut)
        tasks = [partial(self._score, stretch) for stretch in _stretches(later)]
        with fan_out(tasks, len(later) * _SECONDS_PER_CHANGE) as results:
            stretches = list(results)
        table: defaultdict[str, list[Any]] = defaultdict(list)
        for row in (row for stretch in stretches for row in stretch.rows):
            outcome = truth.outcomes.get((row["commit"], row["path"]), Outcome())
            for name, value in (row | outcome._asdict()).items():
                table[name].append(value)
        if not table:
            raise FaultcastError(
                "No production file changes after the cut, so there is nothing to score. "
                "Name an earlier commit with --cut."
            )
        features = np.concatenate([rows for stretch in stretches for rows in stretch.features])
        scored = list(zip(table["commit"], table["path"], strict=True))
        risks = np.array(table["risk"])
        predictions = Predictions(
            **{name: np.array(column) for name, column in table.items()},
            **baseline_scores(known, later, scored, features),
            # The risk of an edit without logic is set by a rule, whichever model is used.
            builtin=np.where(risks <= RISK_WITHOUT_LOGIC, risks, base.risks(features)),
        )
        checks = {
            commit: kinds for stretch in stretches for commit, kinds in stretch.checks.items()
        }
        return predictions, checks

    def _score(self, changes: Sequence[Change]) -> _Stretch:
        stretch, model = _Stretch(), load_model(self.model)
        levels = model.manifest.levels
        with open_repository(self.git_dir) as repository:
            cursor = Cursor(repository, model, self.rules, self.fixes, Cache())
            for change, _, traced in visit(repository, changes, lambda _: cursor):
                if change.joins:
                    continue
                comparison = compare_change(traced)
                found = cursor.assess(traced, comparison, every_file=True)
                if not found.edits:
                    continue
                if change.commit in self.inspected:
                    view, files = cursor.view(change.commit), file_evidence(model, found)
                    evidence = gather_evidence(view, traced, comparison, files, found.risk)
                    is_low = levels.level(found.risk) == "low"
                    shown = rank_checks(evidence, is_low=is_low).above_fold
                    stretch.checks[change.commit] = [check.kind.value for check in shown]
                stretch.features.append(found.features)
                stretch.rows += _rows(change.commit, found, levels)
        return stretch


def _rows(commit: str, found: Assessment, levels: Levels) -> list[dict[str, Any]]:
    """For each file, the columns of `Predictions` that scoring gives."""
    change_level = levels.level(found.risk)
    return [
        {
            "commit": commit,
            "path": edit.patch.path,
            "risk": found.risks[row],
            "rank": row + 1,
            "level": levels.level(found.risks[row]),
            "change_risk": found.risk,
            "change_level": change_level,
            "lines_added": edit.lines_added,
            "lines_deleted": edit.lines_deleted,
            "code_added": len(edit.written),
            **{name: np.nan_to_num(column[row]) for name, column in found.scores.items()},
        }
        for row, edit in enumerate(found.edits)
    ]


def _stretches(changes: list[Change]) -> list[list[Change]]:
    """Split the changes into a run for each core, keeping each branch with its merge."""
    size = max(_CHANGES_PER_TASK, len(changes) // cpu_count() + 1)
    found: list[list[Change]] = [[]]
    for change in changes:
        if len(found[-1]) >= size and not found[-1][-1].depth:
            found.append([])
        found[-1].append(change)
    return found
