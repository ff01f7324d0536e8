"""What the whole history says of each later row, and which rows are old enough to judge."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from pydantic import BaseModel

from faultcast.mining.dataset.plain_labels import plain_defects
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.state import NEVER
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.times import DAY, YEAR

MIN_AGE = 2 * YEAR
MIN_DEFECTIVE_CHANGES = 10  # for a verdict

Row = tuple[str, str]  # a commit and a path


class Outcome(NamedTuple):
    judged: bool = False
    defective: bool = False
    plain_defective: bool = False
    fix: str = ""


class LabelQuality(BaseModel, frozen=True):
    """Counts over the whole history."""

    changes: int
    fixes: int
    fixes_by_source: dict[str, int]  # "tracker", "message" or "listed"
    traced_fixes: int  # those that blame an earlier change
    median_days_to_fix: float
    min_age_days: float  # of a judged change
    is_young: bool  # whether that age is less than the usual two years


class Truth(Struct, frozen=True):
    dataset: Dataset
    outcomes: dict[Row, Outcome]
    quality: LabelQuality


def read_truth(repository: Repository, dataset: Dataset, scope: Scope, cut: int) -> Truth:
    """Label the rows after the change `cut`, from a dataset of the whole history."""
    history, rows = dataset.history, dataset.reviewable
    times, change_of = np.array(history.changes.time), np.array(history.edits.change)
    fixed_by, defective = np.array(history.edits.fixed_by), dataset.defective
    delays = (times[fixed_by] - times[change_of])[defective]
    median_delay = float(np.median(delays)) if len(delays) else 0.0
    ages = times[-1] - times[change_of]
    counted = (change_of > cut) & ~np.array(history.changes.discounted, bool)[change_of]
    old_defects = np.unique(change_of[counted & defective & (ages >= MIN_AGE)])
    min_age = MIN_AGE if len(old_defects) >= MIN_DEFECTIVE_CHANGES else min(MIN_AGE, median_delay)
    plain = plain_defects(repository, dataset, scope)
    outcomes = {}
    for edit_id in rows[change_of[rows] > cut].tolist():
        row = history.commits[change_of[edit_id]], dataset.paths[edit_id]
        fix = history.commits[fixed_by[edit_id]] if defective[edit_id] else ""
        judged = bool(counted[edit_id] and ages[edit_id] >= min_age)
        outcomes[row] = Outcome(judged, bool(fix), plain[edit_id] != NEVER, fix)
    sources = Counter(verdict.basis.value for verdict in dataset.verdicts if verdict.is_fix)
    quality = LabelQuality(
        changes=len(dataset.changes),
        fixes=sources.total(),
        fixes_by_source=dict(sources.most_common()),
        traced_fixes=len(
            {change_of[link.fix] for link in dataset.links if defective[link.inducing]}
        ),
        median_days_to_fix=median_delay / DAY,
        min_age_days=min_age / DAY,
        is_young=min_age < MIN_AGE,
    )
    return Truth(dataset, outcomes, quality)
