"""Picks the renderer for an output format."""

from typing import Literal

from faultcast.bot.report.render.sarif import render_sarif
from faultcast.bot.report.render.text import render_text
from faultcast.bot.report.schema import Report

Format = Literal["text", "markdown", "json", "sarif"]


def render(report: Report, format: Format) -> str:
    """The report in `format`, ending with a line end."""
    if format == "markdown":
        from faultcast.bot.report.render.comment import render_comment  # jinja2 is slow to import

        return render_comment(report)
    if format == "text":
        return render_text(report)
    document = render_sarif(report) if format == "sarif" else report.model_dump_json(indent=2)
    # The same JSON value, but no longer a command if it is printed in a workflow's log.
    return document.replace("##[", r"##\u005b") + "\n"
