"""Picks the renderer for an output format."""

from collections.abc import Sequence
from typing import Literal

from faultcast.bot.report.render.listing import ListedChange
from faultcast.bot.report.render.sarif import render_sarif
from faultcast.bot.report.render.text import render_checks, render_each_text, render_text
from faultcast.bot.report.schema import Report

Format = Literal["text", "markdown", "json", "sarif", "checks"]


def render(report: Report, format: Format, colour: bool = False) -> str:
    """The report in `format`, ending with a line end."""
    if format == "markdown":
        from faultcast.bot.report.render.comment import render_comment  # jinja2 is slow to import

        return render_comment(report)
    if format == "text":
        return render_text(report, colour)
    if format == "checks":
        return render_checks(report, colour)
    if format == "sarif":
        return json_line(render_sarif(report))
    return json_line(report.model_dump_json(indent=2))


def render_many(changes: Sequence[ListedChange], format: Format, colour: bool = False) -> str:
    """The changes as text or Markdown, the riskiest first."""
    ordered = sorted(changes, key=lambda change: -change.risk)
    if format == "markdown":
        from faultcast.bot.report.render.comment import render_each

        return render_each(ordered)
    return render_each_text(ordered, colour)


def json_line(document: str) -> str:
    """The same JSON value, but no longer a command if it is printed in a workflow's log."""
    return document.replace("##[", r"##\u005b") + "\n"
