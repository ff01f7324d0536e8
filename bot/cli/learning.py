"""The commands that mine whole histories and learn from them."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from faultcast.bot.cli.options import PATH, label_options, together

if TYPE_CHECKING:
    from faultcast.bot.batch.jobs import Batch
    from faultcast.models.training.options import TrainOptions

_until = click.option("--until", metavar="REV", help="Know nothing after this commit.")
_batch = together(
    click.argument("repos", type=PATH, metavar="[REPO]...", nargs=-1),
    label_options,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)
_training = together(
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
        "--start-from", type=PATH, metavar="DIR", help="A pooled model in place of the built-in."
    ),
)


@click.command()
@_until
@click.option("--out", type=PATH, metavar="DIR", help="[default: your cache, where score finds it]")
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


@click.command()
@_until
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where the tables go.")
@click.option("--pydriller", is_flag=True, help="Also write the links of PyDriller's SZZ (slow).")
@_batch
def mine(out: Path, pydriller: bool, **given: Any) -> None:
    """Write fixes, SZZ links, versions, metrics and sources as tables.

    Several repositories get a subfolder of --out each.

    Example: faultcast mine --out data
    """
    from faultcast.bot.commands.mine import mine_repository

    _take_batch(given).run(partial(mine_repository, pydriller=pydriller), out).check()


@click.command()
@click.option(
    "--cut", "until", metavar="REV", help="Train up to here.  [default: 60% of the history]"
)
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where the report goes.")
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


@click.command()
@_until
@click.option("--out", type=PATH, metavar="DIR", required=True, help="Where the model goes.")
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


@click.command()
@click.argument("repo", type=PATH, required=False)
def demo(repo: Path | None) -> None:
    """Train on a history, then score one of its latest changes. Without REPO, on a made-up one.

    Example: faultcast demo ../jsoup
    """
    from faultcast.bot.commands.demo import run_demo

    click.echo(run_demo(repo).encode(), nl=False)


COMMANDS = (train, mine, backtest, pool, demo)
