"""The regressions, each placed at the change that brought its inducing commit in."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from faultcast.mining.dataset.records import Dataset

Line = tuple[str, str, str]  # a file's name, "added" or "removed", and the line's hash


@dataclass(frozen=True)
class Regression:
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
        tests = row["failing_tests"].replace(";", " ").split()
        own = culprits[row["fix_commit"], row["inducing_commit"]]
        found[row["repo"].replace("/", "+")].append(Regression(row["inducing_commit"], tests, own))
    return dict(found)


def change_numbers(dataset: Dataset) -> dict[str, int]:
    """For each commit, the change that holds it."""
    return {
        commit: number
        for number, change in enumerate(dataset.changes)
        for commit in (change.commit, *(inner.commit for inner in change.merged))
    }


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
