"""The report as Markdown: the pull request comment and the job summary."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import jinja2

from faultcast.bot.report.render import escape, wording
from faultcast.bot.report.render.folding import Progress, check_key, fold_checks
from faultcast.bot.report.render.links import Links
from faultcast.bot.report.render.listing import ListedChange
from faultcast.bot.report.schema import Report
from faultcast.models.scorers.registry import SCORERS

MAX_BYTES = 55_000  # GitHub allows 65,536 characters, and the comment's hidden state needs some
FOLDED_ROWS = 50


def render_comment(
    report: Report,
    links: Links | None = None,
    notes: Sequence[str] = (),
    *,
    full: bool = False,
    progress: Progress | None = None,
) -> str:
    """When risk is low and nothing stands above the fold, it is one line and at most one fold.

    `full` adds the files and the model to that short form. `notes` are plain sentences about this
    run. With `progress`, each box is marked, so that a later run can read the ticks.
    """
    template = templates().get_template("comment.md.j2")
    checks = fold_checks(report, progress.ticked if progress else frozenset())
    names = wording.short_names(_paths_in(report))
    rows = FOLDED_ROWS
    while True:
        comment = template.render(
            report=report,
            checks=checks,
            progress=progress,
            links=links,
            notes=notes,
            full=full,
            names=names,
            rows=rows,
            words=wording,
            skip_reasons=Counter(file.why for file in report.skipped).most_common(),
            model_names=SCORERS,
        )
        if len(comment.encode()) <= MAX_BYTES or rows == 1:
            return comment.strip() + "\n"
        rows //= 2


def render_each(changes: Sequence[ListedChange]) -> str:
    """Several changes, in the order given."""
    return templates().get_template("each.md.j2").render(changes=changes, links=None).strip() + "\n"


def _paths_in(report: Report) -> list[str]:
    checks = report.all_checks
    return [
        *(file.path for file in report.files),
        *(file.path for file in report.skipped),
        *(file.path for file in report.unassessed),
        *(test.path for test in report.tests),
        *(missing.companion for missing in report.missing_companions),
        *(check.path for check in checks),
        *(place.path for check in checks for place in check.elsewhere),
    ]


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
        key=check_key,
    )
    return environment
