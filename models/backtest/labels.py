"""What the whole history says of each later row, and which rows are old enough to judge."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel
from tqdm import tqdm

from mining.clock import DAY, YEAR
from mining.git.commits import Walk
from mining.git.repository import Repository
from mining.mine import History
from mining.records import Change, DiffShape, Verdict
from mining.replay import Replay
from mining.scope import Scope
from mining.steps import Rules, StepReader
from mining.summary import NEVER, Summary
from mining.szz import blame_all_removed

MIN_AGE = 2 * YEAR
MIN_DEFECTIVE_CHANGES = 10  # for a verdict
_KEYWORD = re.compile("fix|bug", re.IGNORECASE)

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


@dataclass(frozen=True)
class Truth:
    history: History
    outcomes: dict[Row, Outcome]
    quality: LabelQuality


def read_truth(repository: Repository, history: History, scope: Scope, cut: int) -> Truth:
    """`history` runs to the tip, and `cut` is the position of the last change trained on."""
    summary, rows = history.summary, history.rows
    times, change_of = np.array(summary.changes.time), np.array(summary.touches.change)
    fixed_by, defective = np.array(summary.touches.fixed_by), history.defective
    delays = (times[fixed_by] - times[change_of])[defective]
    median_delay = float(np.median(delays)) if len(delays) else 0.0
    ages = times[-1] - times[change_of]
    counted = (change_of > cut) & ~np.array(summary.changes.discounted, bool)[change_of]
    old_defects = np.unique(change_of[counted & defective & (ages >= MIN_AGE)])
    min_age = MIN_AGE if len(old_defects) >= MIN_DEFECTIVE_CHANGES else min(MIN_AGE, median_delay)
    plain = plain_defects(repository, history.changes, scope)
    outcomes = {}
    for touch in rows[change_of[rows] > cut].tolist():
        row = summary.commits[change_of[touch]], history.paths[touch]
        fix = summary.commits[fixed_by[touch]] if defective[touch] else ""
        judged = bool(counted[touch] and ages[touch] >= min_age)
        outcomes[row] = Outcome(judged, bool(fix), row in plain, fix)
    sources = Counter(re.split(r"\W", it.evidence)[0] for it in history.verdicts if it.is_fix)
    quality = LabelQuality(
        changes=len(history.changes),
        fixes=sources.total(),
        fixes_by_source=dict(sources.most_common()),
        traced_fixes=len({change_of[it.fix] for it in history.links if defective[it.inducing]}),
        median_days_to_fix=median_delay / DAY,
        min_age_days=min_age / DAY,
        is_young=min_age < MIN_AGE,
    )
    return Truth(history, outcomes, quality)


def plain_defects(repository: Repository, changes: list[Change], scope: Scope) -> set[Row]:
    """Textbook labels: a message with "fix" or "bug" blames each code line that it removes."""
    summary = Summary()
    reader = StepReader(repository, summary, Rules(scope, see_through=False))
    steps = Replay(reader, _by_keyword, blame_all_removed).steps(Walk(None, changes))
    rows = [
        (step.change.commit, edit.patch.path)
        for step in tqdm(steps, "Labelling by keyword", len(changes), disable=None)
        for edit in step.edits
    ]
    return {row for row, fix in zip(rows, summary.touches.fixed_by, strict=True) if fix != NEVER}


def _by_keyword(change: Change, shape: DiffShape) -> Verdict:
    messages = [change.message, *(inner.message for inner in change.merged)]
    return Verdict(any(map(_KEYWORD.search, messages)))
