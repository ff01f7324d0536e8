"""The commands that score a change."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from faultcast.bot.cli.options import PATH, format_option, model_option
from faultcast.bot.cli.output import GATE_TRIPPED, print_result, wants_colour
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.render.escape import log_line

if TYPE_CHECKING:
    from faultcast.bot.report.render.formats import Format
    from faultcast.bot.report.schema import Report

_fail_above = click.option(
    "--fail-above", type=click.FloatRange(0, 1), metavar="P", help="Exit 1 above this risk."
)


@click.command()
@click.argument("repo", type=PATH, default=".")
@click.argument("paths", type=PATH, nargs=-1, metavar="[PATH]...")
@click.option(
    "--base", metavar="REV", help="What the change merges into.  [default: the work branch]"
)
@click.option(
    "--head", metavar="REV", help="The change's tip.  [default: the branch as it stands on disk]"
)
@click.option("--staged", is_flag=True, help="Take the index in place of the working tree.")
@click.option("--each", is_flag=True, help="Score every change from --base to --head on its own.")
@model_option
@format_option("text", "markdown", "json", "sarif", "checks")
@_fail_above
def score(
    repo: Path,
    paths: tuple[Path, ...],
    base: str | None,
    head: str | None,
    staged: bool,
    each: bool,
    model: Path | None,
    output_format: "Format",
    fail_above: float | None,
) -> None:
    """Say what to check in a change, and rank its files by risk.

    With --each, paths inside the repository choose the changes that touch them.

    Example: faultcast score --base main --head my-branch --format markdown
    """
    from faultcast.bot.commands.paths import split_arguments
    from faultcast.bot.commands.score import score_range
    from faultcast.bot.report.render.formats import render

    if each and (staged or output_format in ("sarif", "checks")):
        raise click.UsageError("--each scores commits, as text, markdown or json.")
    if paths and not each:
        raise click.UsageError("A change is scored as a whole. Only --each takes paths.")
    repo, chosen = split_arguments(repo, paths)
    if each:
        reports = _print_each(repo, base, head, model, output_format, chosen)
    else:
        if chosen:
            click.echo(log_line(f"The whole change is scored, not only {chosen[0]}."), err=True)
        reports = [score_range(repo, base, head, model, use_cache=True, staged=staged)]
        print_result(render(reports[0], output_format, wants_colour()))
    _apply_gate(reports, fail_above)


@click.command()
@model_option
@_fail_above
def hook(model: Path | None, fail_above: float | None) -> None:
    """Print the checks of the staged change, as a pre-commit hook.

    Without --fail-above it never stops a commit, not even by failing. It leaves merges alone.

    Example: faultcast hook --fail-above 0.5
    """
    from faultcast.bot.commands.hook import score_commit
    from faultcast.bot.report.render.formats import render

    try:
        report = score_commit(Path.cwd(), model)
    except Exception as error:
        if fail_above is not None:
            raise
        click.echo(f"Faultcast checked nothing. {describe(error)}", err=True)
        return
    if report:
        print_result(render(report, "checks", wants_colour()))
        _apply_gate([report], fail_above)


def _apply_gate(reports: list["Report"], limit: float | None) -> None:
    if limit is None:
        return
    for report in reports:
        if problem := report.gate_problem(limit):
            click.echo(log_line(problem), err=True)
            sys.exit(GATE_TRIPPED)


def _print_each(
    repo: Path,
    base: str | None,
    head: str | None,
    model: Path | None,
    output_format: "Format",
    paths: list[str],
) -> list["Report"]:
    from faultcast.bot.commands.paths import touches
    from faultcast.bot.commands.score import score_each
    from faultcast.bot.report.render.formats import json_line, render_many
    from faultcast.mining.timeline.repository_view import subject_of

    reports, listed = [], []
    for change, report in score_each(repo, base, head, model, use_cache=True):
        if paths and not touches(report, paths):
            continue
        reports.append(report)
        if output_format == "json":
            print_result(json_line(report.model_dump_json()))
        elif not change.joins:  # its branch's changes are listed
            listed.append((subject_of(change.message), report))
    if output_format != "json":
        print_result(render_many(listed, output_format, wants_colour()))
    return reports


COMMANDS = (score, hook)
