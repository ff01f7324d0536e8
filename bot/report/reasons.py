"""Facts about a changed file that the diff does not show. None restates its size."""

from collections.abc import Iterator, Sequence

import numpy as np

from faultcast.bot.report.render.wording import count
from faultcast.bot.report.schema import Reason
from faultcast.mining.evidence.inspecting import ChangedMember, cite
from faultcast.mining.features.table import COLUMN
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.support.times import DAY, YEAR
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.structure.quoting import quote

MAX_REASONS = 3
_MAX_COMMITS = 3
_OLD_FIX = 3 * YEAR  # one fix says little once it is this old


def reasons_for(
    view: RepositoryView, edit: FileEdit, members: Sequence[ChangedMember], features: np.ndarray
) -> list[Reason]:
    if not edit.tokens_differ:
        return []
    functions = [member for member in members if member.edit is edit and member.function]
    functions.sort(key=lambda member: -len(member.fixes))
    fixed = [reason for member in functions for reason in _fixes(view, member)]
    found = [*fixed[:2], *_kind_of_code(features)]
    return found[:MAX_REASONS]


def _fixes(view: RepositoryView, member: ChangedMember) -> Iterator[Reason]:
    if not (fixes := member.fixes):
        return
    timeline = view.timeline
    name = quote(member.function or "")
    commits = [timeline.commits[fix.change] for fix in fixes[:_MAX_COMMITS]]
    latest = cite(view, fixes[0].change)
    age = timeline.elapsed[view.before - 1] - timeline.elapsed[fixes[0].change]
    if len(fixes) > 1:
        yield Reason(
            text=f"{len(fixes)} fixes changed {name}, most recently {latest}", commits=commits
        )
    elif age < _OLD_FIX:
        yield Reason(text=f"{name} was changed {_ago(age)} by {latest}", commits=commits)


def _ago(seconds: int) -> str:
    days = seconds // DAY
    if not days:
        return "within a day of this"
    return f"{count(days, 'day') if days < 60 else count(days // 30, 'month')} ago"


def _kind_of_code(features: np.ndarray) -> Iterator[Reason]:
    if features[COLUMN["concurrency"]] > features[COLUMN["removed_concurrency"]] + 1:
        yield Reason(text="The new code deals with locks, threads or waiting")
