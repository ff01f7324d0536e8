"""Scores the sampled changes, with the built-in ranker and with rankers that are fitted on them."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from benchmarks.builtin.breaking import UNUSED, Pairs, fit_regression_weights
from benchmarks.inducing.sampling import Sample
from benchmarks.regressions.data import AROUND
from faultcast.mining.features.table import COLUMN, columns_of
from faultcast.mining.support.numbers import signed_log
from faultcast.models.ranker.model import Ranker, combine_risks
from faultcast.models.trees.boosting import boost

_HAZARD_WEIGHT = 0.6  # the trees start from the files' risks, and learn what those miss
_BOOSTING = {
    "num_iterations": 150,
    "learning_rate": 0.03,
    "num_leaves": 6,
    "min_data_in_leaf": 80,
    "lambda_l2": 10,
    "feature_fraction": 0.2,
    "max_bin": 31,
}


class Project:
    """One repository's sampled changes, in order. Each array has a value for each of them."""

    def __init__(self, sample: Sample, ranker: Ranker) -> None:
        places = sorted(sample.changes)
        self.ranker, self.changes = ranker, [sample.changes[place] for place in places]
        self.risks = [ranker.risks(change.table) for change in self.changes]
        self.added = np.array([each.table[:, COLUMN["lines_added"]].sum() for each in self.changes])
        joined = np.array([combine_risks(risks, ranker.overlap) for risks in self.risks])
        self.hazard = np.log(-np.log1p(-np.minimum(joined, 0.9999)))
        near = [
            (own, other)
            for own in sample.inducing
            for other in sample.drawn
            if 0 < abs(own - other) <= AROUND // 2
        ]
        self.pairs = np.searchsorted(places, near).reshape(-1, 2)
        self.inducing = np.unique(self.pairs[:, 0])

    def ranks(self, scores: np.ndarray) -> np.ndarray:
        """For each inducing change, the share of the drawn changes near it that score lower."""
        own, other = self.pairs.T
        wins = np.bincount(own, (1 + np.sign(scores[own] - scores[other])) / 2)
        return wins[self.inducing] / np.bincount(own)[self.inducing]

    def change_risks(self, ranker: Ranker) -> np.ndarray:
        tables = (change.table for change in self.changes)
        return np.array(list(map(ranker.change_risk, tables, self.risks)))

    def as_pairs(self) -> Pairs:
        table = np.concatenate([change.table for change in self.changes])
        change = np.repeat(np.arange(len(self.changes)), list(map(len, self.risks)))
        works = table[:, columns_of(["code_added", "code_deleted"])].any(axis=1)
        works &= np.isin(change, self.pairs)
        rows = signed_log(self.ranker.own_columns(table[works]))
        return Pairs(rows, change[works], self.pairs, len(self.inducing) ** 0.5 / len(self.pairs))

    def summed(self, extras: Sequence[str]) -> np.ndarray:
        """A row for each change: the highest value and the sum of each feature over its files."""
        columns = columns_of([name for name in self.ranker.features if name not in UNUSED])
        rows = []
        for change in self.changes:
            added = [[counts[name] for name in extras] for counts in change.extras]
            files = np.column_stack([change.table[:, columns], added])
            rows.append([*files.max(axis=0), *files.sum(axis=0)])
        return np.column_stack([rows, self.hazard, self.added]).astype(np.float32)


Scorer = Callable[[Project], np.ndarray]


def regression_part_alone(projects: Sequence[Project]) -> Scorer:
    """The linear part, without the files' risks. So it owes nothing to the built-in model."""
    weights = fit_regression_weights([project.as_pairs() for project in projects])

    def score(project: Project) -> np.ndarray:
        own = project.as_pairs()
        return np.bincount(own.change, np.exp(own.rows @ weights), len(project.changes))

    return score


def with_new_regression_part(projects: Sequence[Project]) -> Scorer:
    weights = fit_regression_weights([project.as_pairs() for project in projects])
    return lambda project: project.change_risks(replace(project.ranker, regression_weights=weights))


def trees(groups: tuple[str, ...], projects: Sequence[Project]) -> Scorer:
    """Boosted trees on the ranker's features, and on the extras of these groups."""
    changes = (change for project in projects for change in project.changes)
    names = {name for change in changes for counts in change.extras for name in counts}
    extras = sorted(name for name in names if name.startswith(("large", *groups)))
    labels = [np.isin(np.arange(len(each.changes)), each.inducing) for each in projects]
    weights = [np.full(len(each.changes), 5 / len(each.inducing) ** 0.5) for each in projects]
    fitted = boost(
        np.concatenate([project.summed(extras) for project in projects]),
        np.concatenate(labels),
        np.concatenate(weights),
        _BOOSTING,
        _HAZARD_WEIGHT * np.concatenate([project.hazard for project in projects]) - 1,
    )
    return lambda project: fitted.total(project.summed(extras)) + _HAZARD_WEIGHT * project.hazard
