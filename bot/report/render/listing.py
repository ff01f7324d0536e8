"""One row in a list of changes. A long list keeps these, and not the whole reports."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from faultcast.bot.report.schema import Check, Report
from faultcast.models.ranker.levels import Level


class ListedChange(NamedTuple):
    subject: str
    head: str
    risk: float
    level: Level
    checks: Sequence[Check]
    folded_checks: int

    @classmethod
    def of(cls, subject: str, report: Report) -> Self:
        folded = len(report.other_checks)
        return cls(subject, report.head, report.risk, report.level, report.checks, folded)
