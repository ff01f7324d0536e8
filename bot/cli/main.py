"""The `faultcast` command. Each command imports what it needs, so that all of them start fast."""

import gc
import logging
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from faultcast.bot.batch.libraries import library_settings
from faultcast.bot.messages.errors import describe
from faultcast.bot.messages.logs import LOGGER, WarnOnce
from faultcast.bot.report.render.escape import log_line

if TYPE_CHECKING:
    from faultcast.bot.batch.jobs import Batch
    from faultcast.bot.report.forecast.formats import ForecastFormat
    from faultcast.bot.report.render.formats import Format
    from faultcast.bot.report.schema import Report
    from faultcast.models.training.options import TrainOptions

Command = TypeVar("Command", bound=Callable[..., Any])

GATE_TRIPPED = 1
FAILED = 2
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # nearly all that we build lives to the end
_PATH = click.Path(path_type=Path)


def _options(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _format(*choices: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "output_format", type=click.Choice(choices), default="text", show_default=True
    )


_model = click.option(
    "--model", type=_PATH, metavar="DIR", help="[default: the last trained, else the built-in]"
)
_at = click.option(
    "--at", "until", metavar="REV", help="Know nothing after this.  [default: the work branch]"
)
_until = click.option("--until", metavar="REV", help="Know nothing after this commit.")
_labels = _options(
    click.option(
        "--issues",
        type=_PATH,
        metavar="FILE",
        help="A tracker export of bug reports. For several repositories, a folder of them.",
    ),
    click.option(
        "--fixes",
        type=_PATH,
        metavar="FILE",
        help="Ids of fixes; !id vetoes one. For several repositories, a folder of such lists.",
    ),
)
_batch = _options(
    click.argument("repos", type=_PATH, metavar="[REPO]...", nargs=-1),
    _labels,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)
_training = _options(
    click.option(
        "--profile",
        type=click.Choice(["compact", "full"]),
        help="Ada4DP's size.  [default: full on a GPU, else compact]",
    ),
    click.option("--device", type=click.Choice(["cpu", "cuda"]), help="[default: a GPU if any]"),
    click.option(
        "--budget",
        type=click.FloatRange(0, 10_000, min_open=True),
        metavar="MINUTES",
        help="The amount of Ada4DP training, fixed up front.  [default: by repository size]",
    ),
    click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="[default: 0]"),
    click.option(
        "--start-from", type=_PATH, metavar="DIR", help="A pooled model in place of the built-in."
    ),
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="faultcast")
def cli() -> None:
    """Tell reviewers what to check in a change, and which files to read first.

    Example: faultcast score --base main
    """


@cli.command()
@click.argument("repo", type=_PATH, default=".")
@click.option(
    "--base", metavar="REV", help="What the change merges into.  [default: the default branch]"
)
@click.option(
    "--head", metavar="REV", help="The change's tip.  [default: the branch as it stands on disk]"
)
@click.option("--staged", is_flag=True, help="Take the index in place of the working tree.")
@click.option("--each", is_flag=True, help="Score every change from --base to --head on its own.")
@_model
@_format("text", "markdown", "json", "sarif", "checks")
@click.option(
    "--fail-above", type=click.FloatRange(0, 1), metavar="P", help="Exit 1 above this risk."
)
def score(
    repo: Path,
    base: str | None,
    head: str | None,
    staged: bool,
    each: bool,
    model: Path | None,
    output_format: "Format",
    fail_above: float | None,
) -> None:
    """Say what to check in a change, and rank its files by risk.

    Example: faultcast score --base main --head my-branch --format markdown
    """
    from faultcast.bot.commands.score import score_range
    from faultcast.bot.report.render.formats import render

    if each and (staged or output_format in ("sarif", "checks")):
        raise click.UsageError("--each scores commits, as text, markdown or json.")
    if each:
        reports = _print_each(repo, base, head, model, output_format)
    else:
        reports = [score_range(repo, base, head, model, use_cache=True, staged=staged)]
        _print(render(reports[0], output_format, _wants_colour()))
    problems = (report.gate_problem(fail_above) for report in reports if fail_above is not None)
    if problem := next(filter(None, problems), None):
        click.echo(log_line(problem), err=True)
        sys.exit(GATE_TRIPPED)


def _print_each(
    repo: Path, base: str | None, head: str | None, model: Path | None, output_format: "Format"
) -> list["Report"]:
    from faultcast.bot.commands.score import score_each
    from faultcast.bot.report.render.formats import json_line, render_many
    from faultcast.mining.timeline.moment import subject_of

    reports, listed = [], []
    for change, report in score_each(repo, base, head, model, use_cache=True):
        reports.append(report)
        if output_format == "json":
            _print(json_line(report.model_dump_json()))
        elif not change.joins:  # its branch's changes are listed
            listed.append((subject_of(change.message), report))
    if output_format != "json":
        _print(render_many(listed, output_format, _wants_colour()))
    return reports


def _print(text: str) -> None:
    click.echo(text.encode(errors="replace"), nl=False)


def _wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


@cli.command()
@click.argument("repo", type=_PATH, default=".")
@_at
@click.option("--since", metavar="REV", help="The view before a release: what changed after this.")
@_model
@_format("text", "markdown", "json", "html")
@_labels
def forecast(
    repo: Path, since: str | None, model: Path | None, output_format: "ForecastFormat", **given: Any
) -> None:
    """Rank every file by the chance that a fix touches it within a year.

    Example: faultcast forecast --format html > forecast.html
    """
    from faultcast.bot.commands.forecast import forecast_repository
    from faultcast.bot.report.forecast.formats import render_forecast
    from faultcast.bot.workspace.opening import Source

    found = forecast_repository(
        Source(repo, **given, is_workflows_own=False), since, model, use_cache=True
    )
    _print(render_forecast(found, output_format, _wants_colour()))


@cli.command()
@click.argument("place", metavar="PATH[:LINE]")
@click.option("--repo", type=_PATH, default=".", metavar="REPO")
@_at
@_model
@_format("text", "markdown", "json")
@_labels
def explain(
    place: str, repo: Path, model: Path | None, output_format: "ForecastFormat", **given: Any
) -> None:
    """Tell a file's or a function's story: its forecast, fixes, companions and tests.

    Example: faultcast explain src/main/java/shop/Cart.java:41
    """
    from faultcast.bot.commands.explain import explain_place
    from faultcast.bot.report.forecast.formats import render_story
    from faultcast.bot.workspace.opening import Source

    story = explain_place(
        Source(repo, **given, is_workflows_own=False), place, model, use_cache=True
    )
    _print(render_story(story, output_format, _wants_colour()))


@cli.command()
@_until
@click.option(
    "--out", type=_PATH, metavar="DIR", help="[default: your cache, where score finds it]"
)
@_batch
@_training
def train(out: Path | None, **given: Any) -> None:
    """Fit a model to a repository's history. Several repositories get a subfolder of --out each.

    Example: faultcast train --issues bugs.csv --out model
    """
    batch = _take_batch(given)
    if out is None and batch.scheduler and len(batch.repos) > 1:
        raise click.UsageError("Name a shared folder with --out: each worker has its own cache.")
    from faultcast.bot.commands.train import train_repository

    batch.run(partial(train_repository, options=_train_options(given)), out).check()


@cli.command()
@_until
@click.option("--out", type=_PATH, metavar="DIR", required=True, help="Where the tables go.")
@_batch
def mine(out: Path, **given: Any) -> None:
    """Write fixes, SZZ links, versions, metrics and sources as tables.

    Several repositories get a subfolder of --out each.

    Example: faultcast mine --out data
    """
    from faultcast.bot.commands.mine import mine_repository

    _take_batch(given).run(mine_repository, out).check()


@cli.command()
@click.option(
    "--cut", "until", metavar="REV", help="Train up to here.  [default: 60% of the history]"
)
@click.option("--out", type=_PATH, metavar="DIR", required=True, help="Where the report goes.")
@_batch
@_training
def backtest(out: Path, **given: Any) -> None:
    """Train on the past, score every later change, and report how good the advice was.

    Several repositories get a subfolder of --out each.

    Example: faultcast backtest --out report
    """
    from faultcast.bot.commands.backtest import backtest_repository
    from faultcast.bot.report.backtest.page import render_markdown

    batch = _take_batch(given)
    results = batch.run(partial(backtest_repository, options=_train_options(given)), out)
    for name, summary in results.by_name.items():
        heading = f"# {name}\n\n" if name else ""
        click.echo(f"{heading}{render_markdown(summary)}".encode(errors="replace"))
    results.check()


@cli.command()
@_until
@click.option("--out", type=_PATH, metavar="DIR", required=True, help="Where the model goes.")
@_batch
def pool(out: Path, **given: Any) -> None:
    """Fit one model to many repositories, to use in place of the built-in one.

    Pass it to `score --model` or `train --start-from`.

    Example: faultcast pool clones/* --out pooled
    """
    from faultcast.bot.commands.pool import pool_repositories

    pool_repositories(_take_batch(given), out)


def _take_batch(given: dict[str, Any]) -> "Batch":
    from faultcast.bot.batch.jobs import Batch

    return Batch(*map(given.pop, ("repos", "until", "issues", "fixes", "scheduler")))


def _train_options(given: dict[str, Any]) -> "TrainOptions":
    from faultcast.models.training.options import TrainOptions

    start_from = given.pop("start_from")
    return TrainOptions(**given, start_from=start_from and start_from.absolute())


@cli.command()
@click.argument("repo", type=_PATH, required=False)
def demo(repo: Path | None) -> None:
    """Train on a history, then score one of its latest changes. Without REPO, on a made-up one.

    Example: faultcast demo ../jsoup
    """
    from faultcast.bot.commands.demo import run_demo

    click.echo(run_demo(repo).encode(), nl=False)


@cli.command()
def action() -> None:
    """Run as a GitHub Action, from the GITHUB_* variables.

    Example: GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=event.json faultcast action
    """
    from faultcast.bot.forges.github.main import run

    sys.exit(run(os.environ))


@cli.command()
def gitlab() -> None:
    """Run in a GitLab pipeline, from the CI_* variables and GITLAB_TOKEN.

    Example: FAULTCAST_FAIL_ABOVE=0.5 faultcast gitlab
    """
    from faultcast.bot.forges.gitlab.main import run

    sys.exit(run(os.environ))


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    (handler := logging.StreamHandler()).addFilter(WarnOnce())
    logging.basicConfig(format="%(message)s", handlers=[handler])
    LOGGER.setLevel(logging.INFO)
    try:
        with library_settings():
            cli.main(prog_name="faultcast", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(FAILED)
    except click.Abort:
        _fail("Interrupted.")
    except Exception as error:
        if os.environ.get("FAULTCAST_DEBUG"):
            raise
        _fail(describe(error))
    gc.freeze()  # spares a last collection on the way out


def _fail(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(FAILED)
