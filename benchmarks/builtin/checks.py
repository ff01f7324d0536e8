"""Learns the order of checks: which of them were about code that a later fix had to mend."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.evidence.gathering import gather_evidence
from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.mining.features.table import COLUMN
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.lines.edits import FileEdit, read_lines
from faultcast.mining.scope.production import Scope
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.ranker.checks import CheckOrder, as_table, check_features
from faultcast.models.scoring.assessment import Assessment
from faultcast.models.scoring.comparison import compare_change
from faultcast.models.scoring.files import file_evidence
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.training.labels import labels_at
from faultcast.models.trees.boosting import boost
from faultcast.syntax.differences.records import Difference
from faultcast.syntax.languages.registry import SOURCE_GLOBS
from faultcast.syntax.structure.identity import declaration_at, find_again

_CHANGES = 100  # defective ones from each repository, and twice as many others
_MAX_FILES = 12
_SETTLED_WEIGHT = 0.6
_OF_THE_FILE = (
    *("code_added", "code_deleted", "inner_lines", "inner_branches", "change_inner_lines"),
    *("change_files", "change_is_fix", "change_is_tidying", "test_files", "busy_with_fixes"),
    *("usual_fix_share", "past_edits"),
)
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
    """One sampled change."""

    number: int
    stands_for: float  # changes like it
    evidence: ChangeEvidence
    mended: list[bool]  # for each of its checks


def sample_checks(repository: Repository, dataset: Dataset, scope: Scope) -> list[Inspected]:
    fixes = defaultdict(list)
    for link in dataset.links:
        fixes[link.inducing].append(link.fix)
    rules = read_rules(repository, dataset.changes[-1].commit, scope)
    reader, model = ChangeReader(repository, History(), rules), load_model(BUILTIN)
    sample, stands_for = [], dict(sorted(_choose_changes(dataset).items()))
    changes = [dataset.changes[number] for number in stands_for]
    pairs = [(change.commit, change.parent) for change in changes]
    patches = stream_patches(repository, pairs, SOURCE_GLOBS)
    for number, change, own_patches in zip(stands_for, changes, patches, strict=True):
        traced = reader.read(change, own_patches)
        comparison = compare_change(traced)
        ids = {dataset.paths[edit_id]: edit_id for edit_id in dataset.history.edits_of(number)}
        edits = {edit.patch.path: edit for edit in traced.edits if edit.is_read}
        if not edits or edits.keys() - ids.keys():
            continue
        # The model's risks play no part here, since it may have seen this repository.
        rows = dataset.features[[ids[path] for path in edits]]
        unscored = Assessment(list(edits.values()), rows, {}, np.ones(len(rows)), 1)
        view = RepositoryView(
            repository.blobs, rules.scope, dataset.timeline, number, change.commit
        )
        evidence = gather_evidence(view, traced, comparison, file_evidence(model, unscored), 1)
        mended = [
            any(
                _mends(repository, dataset, fix, edits[check.path], check)
                for fix in fixes[ids[check.path]]
            )
            for check in evidence.checks
        ]
        sample.append(Inspected(number, stands_for[number], evidence, mended))
    return sample


def fit_check_order(repositories: Sequence[Sequence[Inspected]]) -> CheckOrder:
    """Each repository counts once, and a change by the root of its number of checks."""
    shares = [
        np.array([each.stands_for / len(each.mended) ** 0.5 for each in own for _ in each.mended])
        for own in repositories
    ]
    weights = np.concatenate([own / own.sum() for own in shares])
    changes = [change for own in repositories for change in own]
    rows = [row for change in changes for row in check_features(change.evidence)]
    names = (*sorted({name for row in rows for name in row} - COLUMN.keys()), *_OF_THE_FILE)
    mended = np.concatenate([change.mended for change in changes])
    return CheckOrder(
        names, boost(as_table(rows, names), mended, weights / weights.mean(), _BOOSTING)
    )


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


def _mends(
    repository: Repository, dataset: Dataset, fix: int, edit: FileEdit, check: Difference
) -> bool:
    """Whether the fix changed the member that the check is in."""
    old, new = (
        read_lines(repository.blobs, side[fix]) for side in (dataset.old_blobs, dataset.blobs)
    )
    member = declaration_at(edit.after, check.new.start if check.new else check.start)
    before_fix = member and find_again(member, edit.after.text, old)
    return before_fix is not None and before_fix.text not in new
