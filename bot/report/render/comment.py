"""The report as Markdown: the pull request comment and the job summary."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import jinja2

from faultcast.bot.report.render import escape, wording
from faultcast.bot.report.render.links import Links
from faultcast.bot.report.schema import Report
from faultcast.models.scorers.registry import SCORERS

MAX_BYTES = 65_000  # GitHub allows 65,536 characters; the hidden marker needs some
LEADING_FILES = 5
FOLDED_ROWS = 50


def render_comment(
    report: Report, links: Links | None = None, notes: Sequence[str] = (), *, full: bool = False
) -> str:
    """One line when risk is low and there is nothing to check, unless `full`.

    `notes` are plain sentences about this run."""
    template = templates().get_template("comment.md.j2")
    flagged = wording.flagged_files(report)
    companions = [missing.companion for missing in report.missing_companions]
    changed = [file.path for file in report.files] + [file.path for file in report.skipped]
    others = [file.path for file in report.tests] + [file.path for file in report.unassessed]
    names = wording.short_names(
        [*changed, *companions, *others, *(check.path for check in report.checks)]
    )
    rows = FOLDED_ROWS
    while True:
        leading = flagged[: min(LEADING_FILES, rows)]
        leading_paths = {file.path for file in leading}
        comment = template.render(
            report=report,
            links=links,
            notes=notes,
            full=full,
            names=names,
            rows=rows,
            leading=leading,
            others=[file for file in report.files if file.path not in leading_paths],
            words=wording,
            skip_reasons=Counter(file.why for file in report.skipped).most_common(),
            model_names=SCORERS,
        )
        if len(comment.encode()) <= MAX_BYTES or rows == 1:
            return comment.strip() + "\n"
        rows //= 2


def render_each(changes: Sequence[tuple[str, Report]]) -> str:
    """Several changes, each with its subject, in the order given."""
    return templates().get_template("each.md.j2").render(changes=changes, links=None).strip() + "\n"


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("faultcast.bot.report.render"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        code=escape.code,
        prose=escape.prose,
        cell=escape.cell,
        percent=wording.percent,
        counted=wording.count,
        lines=wording.lines,
        day=wording.day,
    )
    return environment
