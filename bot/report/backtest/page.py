"""Fills the templates."""

import jinja2

from faultcast.bot.report.backtest import wording
from faultcast.bot.report.backtest.plots import calibration_plot, effort_plot
from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.render.wording import count, percent
from faultcast.models.backtest.predictions import Predictions
from faultcast.models.backtest.summary import BacktestSummary

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("faultcast.bot.report.backtest"),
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


def render_markdown(summary: BacktestSummary) -> str:
    """The summary, which holds only numbers and fixed phrases, and no text of the repository."""
    return _TEMPLATES.get_template("summary.md.j2").render(summary=summary).strip()


def render_html(
    summary: BacktestSummary, predictions: Predictions, address: str | None, name: str | None = None
) -> str:
    results = summary.results
    return _TEMPLATES.get_template("report.html.j2").render(
        summary=summary,
        address=address,
        name=name,
        effort_plot=results and effort_plot(predictions.where(predictions.judged)),
        calibration_plot=results and calibration_plot(results),
    )
