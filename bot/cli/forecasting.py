"""The commands that look a year ahead, or back for the cause of a failure."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from faultcast.bot.cli.options import PATH, format_option, label_options, model_option
from faultcast.bot.cli.output import print_result, wants_colour

if TYPE_CHECKING:
    from faultcast.bot.report.forecast.formats import ForecastFormat
    from faultcast.bot.report.suspects.formats import SuspectsFormat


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
    """Rank files and functions by the chance that a fix touches them within a year.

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
@click.option("--since", metavar="REV", help="Also list every change after this, with its checks.")
@model_option
@format_option("text", "markdown", "json")
@label_options
def explain(
    place: str,
    repo: Path,
    since: str | None,
    model: Path | None,
    output_format: "ForecastFormat",
    **given: Any,
) -> None:
    """Tell a file's or a function's story: its forecast, fixes, companions and tests.

    Example: faultcast explain src/main/java/shop/Cart.java:41
    """
    from faultcast.bot.commands.explain import explain_place
    from faultcast.bot.report.forecast.formats import render_story
    from faultcast.bot.workspace.opening import Source

    source = Source(repo, **given, is_workflows_own=False)
    story = explain_place(source, place, model, use_cache=True, since=since)
    print_result(render_story(story, output_format, wants_colour()))


@click.command()
@click.argument("repo", type=PATH, default=".")
@click.option("--good", required=True, metavar="REV", help="A commit that does not fail.")
@click.option("--bad", metavar="REV", help="A commit that fails.  [default: HEAD]")
@click.option(
    "--evidence",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    metavar="FILE",
    help="A stack trace, a test's output or source, or a bug report; - reads standard input.",
)
@model_option
@format_option("text", "markdown", "json")
def suspects(
    repo: Path,
    good: str,
    bad: str | None,
    evidence: TextIO | None,
    model: Path | None,
    output_format: "SuspectsFormat",
) -> None:
    """Rank the changes since a good commit by the chance that each caused a failure.

    Example: faultcast suspects --good v2.3.0 --evidence trace.txt
    """
    from faultcast.bot.commands.suspects import MAX_EVIDENCE, find_suspects
    from faultcast.bot.report.suspects.formats import render_suspects

    text = evidence.read(MAX_EVIDENCE + 1) if evidence else ""
    found = find_suspects(repo, good, bad, text, model, use_cache=True)
    print_result(render_suspects(found, output_format, wants_colour()))


COMMANDS = (forecast, explain, suspects)
