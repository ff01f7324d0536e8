"""Sorts a report's checks into those that a reader sees at once and those that are folded."""

import hashlib

from msgspec import Struct

from faultcast.bot.report.schema import Check, Report


def check_key(check: Check) -> str:
    """A short form of the check's id, for the state that a comment keeps about itself."""
    return hashlib.sha256(check.id.encode()).hexdigest()[:8]


class Progress(Struct, frozen=True):
    """How far the review of a pull request has come. Checks are named by `check_key`."""

    ticked: frozenset[str] = frozenset()
    new: frozenset[str] = frozenset()  # these came with the last push
    settled: int = 0  # how many checks the last push removed


class FoldedChecks(Struct, frozen=True):
    """Each check of a report is in exactly one of these lists, in the report's order."""

    shown: list[Check]
    folded: list[Check]
    ticked: list[Check]
    muted: list[Check]

    @property
    def open(self) -> list[Check]:
        return [*self.shown, *self.folded]


def fold_checks(report: Report, ticked: frozenset[str] = frozenset()) -> FoldedChecks:
    sorted_checks = FoldedChecks([], [], [], [])
    groups = (report.checks, sorted_checks.shown), (report.other_checks, sorted_checks.folded)
    for checks, usual_list in groups:
        for check in checks:
            if check.muted:
                sorted_checks.muted.append(check)
            elif check_key(check) in ticked:
                sorted_checks.ticked.append(check)
            else:
                usual_list.append(check)
    return sorted_checks
