"""Fills the templates."""

import jinja2

from bot.backtest_report import wording
from bot.backtest_report.plots import calibration_plot, effort_plot
from bot.render.escape import visible
from bot.render.links import Links
from bot.render.wording import count, percent
from models.backtest.predictions import Predictions
from models.backtest.summary import Summary

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("bot.backtest_report"),
    autoescape=jinja2.select_autoescape(["html.j2"]),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["words"] = wording
_TEMPLATES.filters |= {
    "visible": visible,
    "counted": count,
    "risk": percent,
    "share": "{:.0%}".format,
    "number": "{:,.0f}".format,
}


def render_markdown(summary: Summary) -> str:
    """It holds numbers and fixed phrases only, and no text from the repository."""
    return _TEMPLATES.get_template("summary.md.j2").render(summary=summary).strip()


def render_html(summary: Summary, predictions: Predictions, address: str | None) -> str:
    results = summary.results
    return _TEMPLATES.get_template("report.html.j2").render(
        summary=summary,
        links=address and Links(address, summary.tip.id),
        effort_plot=results and effort_plot(predictions.where(predictions.judged)),
        calibration_plot=results and calibration_plot(results),
    )
