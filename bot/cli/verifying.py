"""The command that runs a change's tests."""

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
from faultcast.mining.support.errors import FaultcastError

if TYPE_CHECKING:
    from faultcast.bot.report.render.formats import Format

_TEST_COMMAND = "faultcast.test_command"
_PROBLEMS = {
    "tests-fail": "The tests fail before any edit is undone. Mend them or the command first.",
    "no-tests-ran": "The command ran no tests. Give the one that runs this project's tests.",
}


class _TakesCommand(click.Command):
    """All that follows the first `--` is the test command, so `REPO` may be left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_TEST_COMMAND] = args[end + 1 :]
        if not args[end + 1 :] and set(ctx.help_option_names).isdisjoint(args):
            ctx.fail("Give the test command after --, as in: faultcast verify -- pytest")
        return super().parse_args(ctx, args[:end])

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "-- COMMAND..."]


@click.command(cls=_TakesCommand)
@click.argument("repo", type=PATH, default=".")
@change_options
@click.option(
    "--budget",
    type=click.FloatRange(0, min_open=True),
    default=5.0,
    show_default=True,
    metavar="MINUTES",
    help="Stop after this long.",
)
@coverage_options
@click.option(
    "--results",
    type=PATH,
    metavar="FILE",
    help="Verify only commits, and save the answers for `score --results`.",
)
@model_option
@format_option("text", "markdown", "json", "sarif", "checks")
@fail_above_option
@click.pass_context
def verify(
    context: click.Context,
    repo: Path,
    base: str | None,
    head: str | None,
    staged: bool,
    budget: float,
    coverage: tuple[Path, ...],
    fail_on_unnoticed: bool,
    results: Path | None,
    model: Path | None,
    output_format: "Format",
    fail_above: float | None,
) -> None:
    """Undo each edit of a change in a scratch copy, and say whether the tests notice.

    COMMAND runs the tests. In it, {tests} stands for the test files that Faultcast names, which are
    then tried first.

    Example: faultcast verify --base main -- pytest {tests}
    """
    from faultcast.bot.commands.verify import verify_range
    from faultcast.bot.report.render.formats import render
    from faultcast.bot.verify.results import write_results

    if results and staged:
        raise click.UsageError("--results belongs to a commit, so it does not go with --staged.")
    if results and not results.absolute().parent.is_dir():
        raise click.UsageError(f"--results: the folder {results.parent} does not exist.")
    report = verify_range(
        repo,
        base,
        head or ("HEAD" if results else None),
        model,
        context.meta[_TEST_COMMAND],
        budget=budget,
        coverage=coverage,
        use_cache=True,
        staged=staged,
    )
    print_result(render(report, output_format, wants_colour()))
    if results:
        write_results(report, results)
    for check in report.all_checks:
        if check.trial and check.trial.unknown in _PROBLEMS:
            raise FaultcastError(_PROBLEMS[check.trial.unknown])
    apply_gates([report], fail_above, fail_on_unnoticed)


COMMANDS = (verify,)
