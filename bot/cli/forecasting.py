"""The commands that look a year ahead."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from faultcast.bot.cli.options import PATH, format_option, label_options, model_option
from faultcast.bot.cli.output import print_result, wants_colour

if TYPE_CHECKING:
    from faultcast.bot.report.forecast.formats import ForecastFormat


@click.command()
@click.argument("repo", type=PATH, default=".")
@click.option(
    "--at", "until", metavar="REV", help="Know nothing after this.  [default: the work branch]"
)
@click.option("--since", metavar="REV", help="The view before a release: what changed after this.")
@model_option
@format_option("text", "markdown", "json", "html")
@label_options
def forecast(
    repo: Path, since: str | None, model: Path | None, output_format: "ForecastFormat", **given: Any
) -> None:
    """Rank every file by the chance that a fix touches it within a year.

    Example: faultcast forecast --format html > forecast.html
    """
    from faultcast.bot.commands.forecast import forecast_repository
    from faultcast.bot.report.forecast.formats import render_forecast
    from faultcast.bot.workspace.opening import Source

    source = Source(repo, **given, is_workflows_own=False)
    result = forecast_repository(source, since, model, use_cache=True)
    print_result(render_forecast(result, output_format, wants_colour()))


@click.command()
@click.argument("place", metavar="PATH[:LINE]")
@click.option("--repo", type=PATH, default=".", metavar="REPO", help="[default: .]")
@click.option("--at", "until", metavar="REV", help="Know nothing after this.  [default: HEAD]")
@model_option
@format_option("text", "markdown", "json")
@label_options
def explain(
    place: str, repo: Path, model: Path | None, output_format: "ForecastFormat", **given: Any
) -> None:
    """Tell a file's or a function's story: its forecast, fixes, companions and tests.

    Example: faultcast explain src/main/java/shop/Cart.java:41
    """
    from faultcast.bot.commands.explain import explain_place
    from faultcast.bot.report.forecast.formats import render_story
    from faultcast.bot.workspace.opening import Source

    source = Source(repo, **given, is_workflows_own=False)
    story = explain_place(source, place, model, use_cache=True)
    print_result(render_story(story, output_format, wants_colour()))


COMMANDS = (forecast, explain)
