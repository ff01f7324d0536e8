"""The report for a terminal. Places are written `path:line`, which editors can follow."""

from collections.abc import Iterator, Sequence

import click
from msgspec import Struct

from faultcast.bot.report.render.escape import QUOTATION, log_line
from faultcast.bot.report.render.folding import FoldedChecks, fold_checks
from faultcast.bot.report.render.listing import ListedChange
from faultcast.bot.report.render.wording import (
    check_text,
    count,
    folded_summary,
    headline,
    percent,
    set_aside,
    wants_a_test,
)
from faultcast.bot.report.schema import Check, FileReport, ModelInfo, Report

INDENT = " " * 6
FOLDED_LINES = 20
LEVEL_COLOURS = {"low": "green", "medium": "yellow", "high": "red"}


class Pen(Struct, frozen=True):
    """Escapes each piece of text, and colours it if asked to."""

    colour: bool

    def __call__(
        self, text: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None
    ) -> str:
        shown = log_line(text)
        return click.style(shown, fg=fg, bold=bold, dim=dim) if self.colour else shown

    def sentence(self, text: str) -> str:
        shown = log_line(text)
        if not self.colour:
            return shown
        return QUOTATION.sub(lambda quoted: click.style(quoted[1], fg="cyan") + quoted[2], shown)


def render_text(report: Report, colour: bool = False) -> str:
    return "".join(f"{line}\n" for line in _report_lines(report, Pen(colour)))


def render_checks(report: Report, colour: bool = False) -> str:
    """The leading checks, a count of the others, and the code that could not be read."""
    pen = Pen(colour)
    checks = fold_checks(report)
    lines = [line for check in checks.shown for line in check_lines(check, pen)]
    if checks.folded:
        lines.append(pen(f"{folded_summary(checks)}. See `faultcast score`.", dim=True))
    lines += [
        pen(f"Not assessed ({file.reason}): {file.path}")
        for file in report.unassessed
        if file.is_notable or file.trips_gate
    ]
    return "".join(f"{line}\n" for line in lines)


def render_each_text(changes: Sequence[ListedChange], colour: bool = False) -> str:
    pen = Pen(colour)
    lines = []
    for change in changes:
        risk = pen(f"{percent(change.risk):>4} {change.level:<6}", LEVEL_COLOURS[change.level])
        lines.append(f"{risk} {pen(change.head[:7], bold=True)} {pen(change.subject)}")
        lines += [INDENT + line for check in change.checks for line in check_lines(check, pen)]
    return "".join(f"{line}\n" for line in lines or ["No change here has code to score."])


def _report_lines(report: Report, pen: Pen) -> Iterator[str]:
    span = f"{report.base[:7]}..{report.head[:7]}" + " and uncommitted work" * report.uncommitted
    checks = fold_checks(report)
    if report.files:
        title = pen(headline(report, checks).capitalize(), LEVEL_COLOURS[report.level], bold=True)
        usual = f"recent changes average {percent(report.usual_risk)}"
        yield f"{title}: {percent(report.risk)} for {span} ({usual})"
    else:
        yield f"{'Nothing assessed' if report.has_news else 'No code to score'} in {span}"
    for check in checks.shown:
        yield ""
        yield from check_lines(check, pen)
    yield from _folded_lines(checks, pen)
    for file in report.files:
        yield ""
        yield from _file_lines(file, pen)
    yield ""
    for test in report.tests:
        yield pen.sentence(f"Run {test.path}, which {test.why}.")
    if report.all_checks and not (report.tests or report.tests_changed):
        yield "Faultcast found no test for this change."
    if wants_a_test(report):
        yield pen(
            f"No test was added, though most changes to {report.files[0].path} come with one."
        )
    for missing in report.missing_companions:
        yield pen(
            f"Not changed: {missing.companion}, which changed with {missing.path} "
            f"in {missing.together} of its last {missing.changes} changes."
        )
    for unread in report.unassessed:
        yield pen(
            f"Not assessed ({unread.reason}): {unread.path}", "red" if unread.trips_gate else None
        )
    yield from (pen(sentence, dim=True) for sentence in set_aside(report, checks))
    named = {file.path for file in report.unassessed}
    for skipped in report.skipped:
        if skipped.path not in named:
            yield pen(f"Skipped ({skipped.why}): {skipped.path}", dim=True)
    yield from (pen(line, dim=True) for line in model_lines(report.model))


def check_lines(check: Check, pen: Pen) -> Iterator[str]:
    within = pen(f" in {check.function}") if check.function else ""
    yield pen(f"{check.path}:{check.start}", bold=True) + within
    yield f"  {pen.sentence(check_text(check))}"
    for place in check.elsewhere:
        yield "  " + pen(f"See {place.path}:{place.start}")


def _folded_lines(checks: FoldedChecks, pen: Pen) -> Iterator[str]:
    if not checks.folded:
        return
    yield ""
    yield pen(f"{folded_summary(checks)}:")
    for check in checks.folded[:FOLDED_LINES]:
        yield f"  {pen(f'{check.path}:{check.start}')} {pen.sentence(check_text(check))}"
    if rest := checks.folded[FOLDED_LINES:]:
        yield f"  and {len(rest):,} more, which --format json lists"


def _file_lines(file: FileReport, pen: Pen) -> Iterator[str]:
    risk = pen(f"{percent(file.risk)} {file.level}", LEVEL_COLOURS[file.level])
    yield f"{file.rank:>4}. {pen(file.path)}  {risk}  +{file.lines_added} -{file.lines_deleted}"
    for spot in file.hotspots:
        extent = f" (to line {spot.end})" if spot.end > spot.start else ""
        within = f" in {spot.method}" if spot.method else ""
        yield INDENT + pen(f"Look at {file.path}:{spot.start}{extent}{within}")
    for reason in file.reasons:
        yield INDENT + pen.sentence(reason.text)


def model_lines(model: ModelInfo) -> Iterator[str]:
    if model.kind == "builtin":
        yield "Model: built-in. `faultcast train` fits one to this repository."
    elif model.trained_until is None:
        yield f"Model: {model.kind}."
    else:
        age = f", {count(model.changes_since, 'change')} ago" if model.changes_since else ""
        yield f"Model: {model.kind} up to {model.trained_until[:7]}{age}."
    if model.validation:
        yield (
            f"AUC on later changes: {model.validation.auc:.2f}; "
            f"counting added lines gets {model.validation.lines_added_auc:.2f}."
        )
