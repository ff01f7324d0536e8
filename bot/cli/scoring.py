"""The commands that score a change."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from faultcast.bot.cli.options import (
    PATH,
    change_options,
    coverage_options,
    fail_above_option,
    format_option,
    model_option,
)
from faultcast.bot.cli.output import apply_gates, print_result, wants_colour
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.render.escape import log_line

if TYPE_CHECKING:
    from faultcast.bot.report.render.formats import Format
    from faultcast.bot.report.schema import Report


@click.command()
@click.argument("repo", type=PATH, default=".")
@click.argument("paths", type=PATH, nargs=-1, metavar="[PATH]...")
@change_options
@click.option("--each", is_flag=True, help="Score every change from --base to --head on its own.")
@coverage_options
@click.option("--results", type=PATH, metavar="FILE", help="Answers from `verify --results`.")
@model_option
@format_option("text", "markdown", "json", "sarif", "checks")
@fail_above_option
def score(
    repo: Path,
    paths: tuple[Path, ...],
    base: str | None,
    head: str | None,
    staged: bool,
    each: bool,
    coverage: tuple[Path, ...],
    fail_on_unnoticed: bool,
    results: Path | None,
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
    if each and (coverage or results):
        raise click.UsageError("--coverage and --results are for one commit, so not for --each.")
    if fail_on_unnoticed and not (coverage or results):
        raise click.UsageError("--fail-on-unnoticed needs --coverage or --results.")
    if each:
        reports = _print_each(repo, base, head, model, output_format, chosen, fail_above)
    else:
        if chosen:
            click.echo(log_line(f"The whole change is scored, not only {chosen[0]}."), err=True)
        answers = None
        if results:
            from faultcast.bot.verify.results import read_results

            answers = read_results(results)
        head = head or ("HEAD" if results and not staged else None)
        reports = [score_range(repo, base, head, model, True, staged, coverage, answers)]
        print_result(render(reports[0], output_format, wants_colour()))
    apply_gates(reports, fail_above, fail_on_unnoticed)


@click.command()
@model_option
@fail_above_option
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
        apply_gates([report], fail_above)


def _print_each(
    repo: Path,
    base: str | None,
    head: str | None,
    model: Path | None,
    output_format: "Format",
    paths: list[str],
    fail_above: float | None,
) -> list["Report"]:
    """Returns the first report that trips the gate, if there is one."""
    from faultcast.bot.commands.each import score_each
    from faultcast.bot.commands.paths import touches
    from faultcast.bot.report.render.formats import json_line, render_many
    from faultcast.bot.report.render.listing import ListedChange
    from faultcast.mining.timeline.repository_view import subject_of

    tripping: list[Report] = []
    listed = []
    for change, report in score_each(repo, base, head, model, use_cache=True):
        if paths and not touches(report, paths):
            continue
        if not tripping and fail_above is not None and report.gate_problem(fail_above):
            tripping.append(report)
        if output_format == "json":
            print_result(json_line(report.model_dump_json()))
        elif not change.joins:  # its branch's changes are listed
            listed.append(ListedChange.of(subject_of(change.message), report))
    if output_format != "json":
        print_result(render_many(listed, output_format, wants_colour()))
    return tripping


COMMANDS = (score, hook)
