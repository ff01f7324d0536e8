"""Learns the order of checks: which of them were about code that a later fix had to mend."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.evidence.inspecting import Check, Inspection, inspect
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.lines.edits import read_lines
from faultcast.mining.scope.production import Scope
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.ranker.checks import CheckOrder, check_rows
from faultcast.models.training.labels import labels_at
from faultcast.models.trees.boosting import boost
from faultcast.syntax.languages.registry import SOURCE_GLOBS
from faultcast.syntax.structure.identity import declaration_at, find_again

_CHANGES = 100  # defective ones from each repository, and twice as many others
_MAX_FILES = 12
_SETTLED_WEIGHT = 0.6
_BOOSTING = {
    "num_iterations": 250,
    "learning_rate": 0.04,
    "num_leaves": 8,
    "min_data_in_leaf": 60,
    "lambda_l2": 20,
    "feature_fraction_bynode": 0.3,
}


@dataclass(frozen=True)
class Inspected:
    """One change, and all the checks that could be shown for it."""

    number: int
    stands_for: float  # changes like it
    checks: list[Check]  # without their members, whose syntax trees cannot be stored
    rows: np.ndarray  # [checks, CHECK_FEATURES]
    mended: list[bool]


def sample_checks(repository: Repository, dataset: Dataset, scope: Scope) -> list[Inspected]:
    fixes = defaultdict(list)
    for link in dataset.links:
        fixes[link.inducing].append(link.fix)
    sample, stands_for = [], _choose_changes(dataset)
    for number, _, found in inspections(repository, dataset, scope, sorted(stands_for)):
        own = {dataset.paths[edit_id]: edit_id for edit_id in dataset.history.edits_of(number)}
        checks = [check for check in found.checks if check.path in own]
        rows = check_rows(checks, dataset.features[[own[it.path] for it in checks]])
        mended = [
            any(_mends(repository, dataset, fix, it) for fix in fixes[own[it.path]])
            for it in checks
        ]
        bare = [replace(check, member=None) for check in checks]
        sample.append(Inspected(number, stands_for[number], bare, rows, mended))
    return sample


def inspections(
    repository: Repository, dataset: Dataset, scope: Scope, numbers: Sequence[int]
) -> Iterator[tuple[int, TracedChange, Inspection]]:
    rules = read_rules(repository, dataset.changes[-1].commit, scope)
    reader, changes = (
        ChangeReader(repository, History(), rules),
        [dataset.changes[it] for it in numbers],
    )
    patches = stream_patches(repository, [(it.commit, it.parent) for it in changes], SOURCE_GLOBS)
    for number, change, own in zip(numbers, changes, patches, strict=True):
        traced = reader.read(change, own)
        view = RepositoryView(
            repository.blobs, rules.scope, dataset.timeline, number, change.commit
        )
        edits = sorted((it for it in traced.edits if it.is_read), key=lambda it: -len(it.written))
        yield number, traced, inspect(view, edits, traced.edits)


def fit_check_order(repositories: Sequence[Sequence[Inspected]]) -> CheckOrder:
    """Each repository counts once, and a change by the root of its number of checks."""
    shares = [
        np.array([it.stands_for / len(it.checks) ** 0.5 for it in own for _ in it.checks])
        for own in repositories
    ]
    weights = np.concatenate([own / own.sum() for own in shares])
    changes = [it for own in repositories for it in own]
    rows, mended = (
        np.concatenate([it.rows for it in changes]),
        np.concatenate([it.mended for it in changes]),
    )
    return CheckOrder(boost(rows, mended, weights / weights.mean(), _BOOSTING))


def _choose_changes(dataset: Dataset) -> dict[int, float]:
    """Changes old enough to have been fixed, each with the number that it stands for."""
    labels, history = labels_at(dataset, len(dataset.changes) - 1), dataset.history
    change_of = np.array(history.edits.change)[labels.edits]
    oldest = labels.ages[~labels.defective & (labels.weights >= _SETTLED_WEIGHT)].min(
        initial=labels.ages.max(initial=0)
    )
    old_enough = [
        it
        for it in np.unique(change_of[labels.ages >= oldest])
        if len(history.edits_of(it)) <= _MAX_FILES
    ]
    is_defective, random = (
        np.isin(old_enough, change_of[labels.defective]),
        np.random.default_rng(0),
    )
    chosen: dict[int, float] = {}
    for side, room in ((is_defective, _CHANGES), (~is_defective, 2 * _CHANGES)):
        drawn = random.permutation(np.array(old_enough, int)[side])[:room]
        chosen |= dict.fromkeys(drawn.tolist(), max(1.0, side.sum() / room))
    return chosen


def _mends(repository: Repository, dataset: Dataset, fix: int, check: Check) -> bool:
    """Whether the fix changed the member that the check is in."""
    edit, header = check.member.edit, check.member.alignment.new[0]
    old, new = (
        read_lines(repository.blobs, side[fix]) for side in (dataset.old_blobs, dataset.blobs)
    )
    member = declaration_at(edit.after, header.start)
    before_fix = member and find_again(member, edit.after.text, old)
    return before_fix is not None and before_fix.text not in new
