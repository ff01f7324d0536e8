"""Scores changes of the past, and finds where the lines of their checks stand today."""

from collections.abc import Iterable, Sequence

from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.forecast.schema import PastCheck
from faultcast.bot.report.schema import Check, Report
from faultcast.mining.git.patch_parser import parse_hunks
from faultcast.mining.git.patches import diff_as_text
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.lines.edits import read_lines
from faultcast.mining.support.progress import progress


def score_changes(scoring: Scoring, changes: Sequence[Change]) -> dict[str, Report]:
    """Each change's report, by its commit. The root of a history has none."""
    reports = {
        change.commit: scoring.report(change.parent, change.commit, change.commit)
        for change in progress(changes, "Checking changes", len(changes))
        if change.parent
    }
    scoring.save()
    return reports


def all_checks(report: Report | None) -> list[Check]:
    """The most important first, without those that the settings mute."""
    checks = [*report.checks, *report.other_checks] if report else []
    return [check for check in checks if not check.muted]


def as_of(
    repository: Repository, checks: Iterable[Check], commit: str, now: str
) -> list[PastCheck]:
    """The checks of `commit`, each with the line that it has come to in the commit `now`."""
    return [
        PastCheck(**dict(check), line_now=_line_now(repository, check, commit, now))
        for check in checks
    ]


def _line_now(repository: Repository, check: Check, commit: str, now: str) -> int | None:
    then, today = (repository.blobs.find(each, check.path) for each in (commit, now))
    if then == today:
        return check.start if then else None
    if not (then and today) or None in repository.blobs.read_small([then, today]):
        return None
    old, new = (read_lines(repository.blobs, blob) for blob in (then, today))
    line = check.start
    for hunk in parse_hunks(diff_as_text(repository, old, new)):
        if hunk.old_start + hunk.old_count < check.start:
            line += hunk.new_count - hunk.old_count
        elif hunk.old_start < check.start:
            return None
    return line
