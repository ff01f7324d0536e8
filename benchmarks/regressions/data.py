"""The regressions, each placed at the change that brought its inducing commit in."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from msgspec import Struct, field

from faultcast.mining.dataset.records import Dataset

AROUND = 200  # changes that an inducing one is compared with

Line = tuple[str, str, str]  # a file's name, "added" or "removed", and the line's hash


class Regression(Struct, frozen=True):
    inducing: str
    tests: list[str]  # the failing classes
    culprits: set[Line] = field(default_factory=set)


def read_regressions(folder: Path) -> dict[str, list[Regression]]:
    """By OWNER+NAME."""
    culprits = defaultdict(set)
    for row in _rows(folder / "culprit_lines.csv"):
        line = row["file"], row["side"], row["line_hash"]
        culprits[row["fix_commit"], row["inducing_commit"]].add(line)
    found = defaultdict(list)
    for row in _rows(folder / "regressions.csv"):
        tests = row["failing_tests"].split()
        own = culprits[row["fix_commit"], row["inducing_commit"]]
        found[row["repo"].replace("/", "+")].append(Regression(row["inducing_commit"], tests, own))
    return dict(found)


class Scored:
    """A history's changes that have a file to score. Each has a place among them."""

    def __init__(self, dataset: Dataset) -> None:
        self.table = dataset.features[dataset.reviewable]
        made_in = np.array(dataset.history.edits.change)[dataset.reviewable]
        numbers, self.place = np.unique(made_in, return_inverse=True)
        self.changes = [dataset.changes[number] for number in numbers]
        self.place_of = {
            commit: place
            for place, change in enumerate(self.changes)
            for commit in (change.commit, *(inner.commit for inner in change.merged))
        }

    def inducing(self, regressions: Iterable[Regression]) -> list[int]:
        return sorted(
            {self.place_of[it.inducing] for it in regressions if it.inducing in self.place_of}
        )

    def around(self, place: int) -> list[int]:
        start = max(0, min(place - AROUND // 2, len(self.changes) - AROUND - 1))
        return [it for it in range(start, len(self.changes))[: AROUND + 1] if it != place]


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
