"""The report as Markdown: the pull request comment and the job summary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cache, partial

import jinja2

from faultcast.bot.report.render import escape, wording
from faultcast.bot.report.render.links import Links
from faultcast.bot.report.schema import FileReport, Report
from faultcast.models.scorers.registry import SCORERS

MAX_BYTES = 65_000  # GitHub allows 65,536 characters; the hidden marker needs some
LEADING_FILES = 5
FOLDED_ROWS = 50


def render_comment(
    report: Report, links: Links | None = None, notes: Sequence[str] = (), *, full: bool = False
) -> str:
    """One line when risk is low, unless `full`. `notes` are plain sentences about this run."""
    template = _templates().get_template("comment.md.j2")
    flagged = wording.flagged_files(report)
    companions = [missing.companion for missing in report.missing_companions]
    changed = [file.path for file in report.files] + [file.path for file in report.skipped]
    names = short_names(changed + companions)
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
            unscored=wording.unscored_languages(report),
            skip_reasons=Counter(file.why for file in report.skipped).most_common(),
            share=partial(_share, report.files),
            model_names=SCORERS,
        )
        if len(comment.encode()) <= MAX_BYTES or rows == 1:
            return comment.strip() + "\n"
        rows //= 2


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path's shortest ending that tells it from the others."""
    endings = {}
    for path in paths:
        parts = path.split("/")
        endings[path] = ["/".join(parts[start:]) for start in reversed(range(len(parts)))]
    uses = Counter(ending for options in endings.values() for ending in options)
    return {
        path: next((ending for ending in options if uses[ending] == 1), path)
        for path, options in endings.items()
    }


def _share(whole: Sequence[FileReport], part: Sequence[FileReport], *fields: str) -> float:
    def total(files: Sequence[FileReport]) -> float:
        return float(sum(getattr(file, field) for file in files for field in fields))

    return total(part) / (total(whole) or 1)


def _day(timestamp: int) -> str:
    return datetime.fromtimestamp(timestamp, UTC).date().isoformat()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("faultcast.bot.report.render"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        code=escape.code,
        prose=escape.prose,
        cell=escape.cell,
        percent=wording.percent,
        counted=wording.count,
        lines=wording.lines,
        day=_day,
    )
    return templates
