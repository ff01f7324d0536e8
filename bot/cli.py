"""The `faultcast` command. Each command imports what it needs, so that all of them start fast."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mining.errors import FaultcastError

if TYPE_CHECKING:
    from bot.render.formats import Format

Command = TypeVar("Command", bound=Callable[..., Any])

GATE_TRIPPED = 1
FAILED = 2
_EXTRAS = dict.fromkeys(
    ("torch", "transformers", "sklearn", "scipy", "onnx", "safetensors", "matplotlib"), "train"
) | {"distributed": "cluster"}
_PATH = click.Path(path_type=Path)


def _options(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_repo = click.argument("repo", type=_PATH, default=".")
_until = click.option("--until", metavar="REV", help="Know nothing after this commit.")
_labels = _options(
    click.option("--issues", type=_PATH, metavar="FILE", help="A tracker export of bug reports."),
    click.option("--fixes", type=_PATH, metavar="FILE", help="Ids of fixes; !id vetoes one."),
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
    """Tell reviewers which files and lines of a Java change to read first, and why.

    Example: faultcast score --base main
    """


@cli.command()
@_repo
@click.option(
    "--base", metavar="REV", help="What the change merges into.  [default: the default branch]"
)
@click.option("--head", metavar="REV", default="HEAD", show_default=True, help="The change's tip.")
@click.option(
    "--model", type=_PATH, metavar="DIR", help="[default: the last trained, else the built-in]"
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "markdown", "json", "sarif"]),
    default="text",
    show_default=True,
)
@click.option(
    "--fail-above", type=click.FloatRange(0, 1), metavar="P", help="Exit 1 above this risk."
)
def score(
    repo: Path,
    base: str | None,
    head: str,
    model: Path | None,
    output_format: "Format",
    fail_above: float | None,
) -> None:
    """Rank a change's files by risk.

    Example: faultcast score --base main --head my-branch --format markdown
    """
    from bot.render.formats import render
    from bot.scoring import score_range

    report = score_range(repo, base, head, model, use_cache=True)
    click.echo(render(report, output_format).encode(), nl=False)
    if fail_above is not None and report.risk > fail_above:
        click.echo(f"The risk, {report.risk:.3f}, is above {fail_above}.", err=True)
        sys.exit(GATE_TRIPPED)


@cli.command()
@_repo
@_until
@click.option(
    "--out", type=_PATH, metavar="DIR", help="[default: your cache, where score finds it]"
)
@_labels
@_training
def train(
    repo: Path,
    until: str | None,
    out: Path | None,
    issues: Path | None,
    fixes: Path | None,
    **options: Any,
) -> None:
    """Fit a model to a repository's history.

    Example: faultcast train --issues bugs.csv --out model
    """
    from bot.sources import Source
    from bot.training import train_repository
    from models.options import TrainOptions

    train_repository(Source(repo, until, issues, fixes), out, TrainOptions(**options))


@cli.command()
@_repo
@_until
@click.option("--out", type=_PATH, metavar="DIR", required=True, help="Where the tables go.")
@_labels
def mine(repo: Path, until: str | None, out: Path, issues: Path | None, fixes: Path | None) -> None:
    """Write fixes, SZZ links, versions, metrics and sources as tables.

    Example: faultcast mine --out data
    """
    from bot.mining import mine_repository
    from bot.sources import Source

    mine_repository(Source(repo, until, issues, fixes), out)


@cli.command()
@_repo
@click.option("--cut", metavar="REV", help="Train up to here.  [default: 60% of the history]")
@click.option("--out", type=_PATH, metavar="DIR", required=True, help="Where the report goes.")
@_labels
@_training
def backtest(
    repo: Path, cut: str | None, out: Path, issues: Path | None, fixes: Path | None, **options: Any
) -> None:
    """Train on the past, score every later change, and report how good the advice was.

    Example: faultcast backtest --out report
    """
    from bot.backtesting import backtest_repository, render_markdown
    from bot.sources import Source
    from models.options import TrainOptions

    summary = backtest_repository(Source(repo, cut, issues, fixes), out, TrainOptions(**options))
    click.echo(render_markdown(summary).encode())


@cli.command()
@click.argument("repo", type=_PATH, required=False)
def demo(repo: Path | None) -> None:
    """Train on a history, then score one of its latest changes. Without REPO, on a made-up one.

    Example: faultcast demo ../jsoup
    """
    from bot.demo import run_demo

    click.echo(run_demo(repo).encode(), nl=False)


@cli.command()
def action() -> None:
    """Run as a GitHub Action, from the GITHUB_* variables.

    Example: GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=event.json faultcast action
    """
    from bot.action.main import run

    sys.exit(run(os.environ))


def main() -> None:
    # Worker processes must not import from the current folder, which may be a pull request.
    os.environ["PYTHONSAFEPATH"] = "1"
    logging.basicConfig(format="%(message)s")
    for package in ("bot", "models", "mining"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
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


def describe(error: Exception) -> str:
    """One message that names the cause and the remedy."""
    if isinstance(error, FaultcastError):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and (extra := _EXTRAS.get(error.name or "")):
        return (
            f"This needs the `{extra}` extra ({error.name} is missing). In Faultcast's folder, "
            f"run `pip install '.[{extra}]'`."
        )
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Check the path, its rights and the free space."
    return f"Faultcast has a fault: {error!r}. Run again with FAULTCAST_DEBUG=1 and report that."


def _fail(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(FAILED)
