"""python -m benchmarks.ranking REPOSITORIES --out DIR"""

import logging
from fnmatch import fnmatch
from pathlib import Path

import click

from benchmarks.ranking.ablation import ablation
from benchmarks.ranking.pool import NINE, POOL, Workspace
from benchmarks.ranking.spans import span_calibration
from benchmarks.ranking.tables import tables
from faultcast.bot.commands.pool import write_pooled_model
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.folders import BUILTIN


@click.command()
@click.argument("repositories", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", multiple=True, default=["*"], metavar="GLOB", help="Of OWNER+NAME.")
@click.option("--budget", type=click.FloatRange(0, min_open=True), help="As for `train`.")
@click.option("--write-builtin", is_flag=True, help="Only fit the built-in model.")
@click.option("--ablation", "ablate", is_flag=True, help="Only compare the groups of features.")
def main(
    repositories: Path,
    out: Path,
    only: tuple[str, ...],
    budget: float | None,
    write_builtin: bool,
    ablate: bool,
) -> None:
    """Backtest the nine repositories, and print Markdown tables.

    REPOSITORIES holds a clone of each of the pool's 15, named OWNER+NAME. A second run adds only
    what DIR lacks, so use a new DIR once the code or the budget has changed.
    """
    logging.basicConfig(format="%(message)s")
    for package in ("benchmarks", "faultcast"):
        logging.getLogger(package).setLevel(logging.INFO)
    workspace = Workspace(repositories, out)
    names = [name for name in NINE if any(fnmatch(name, glob) for glob in only)]
    if not names:
        raise click.UsageError(f"--only matches none of {', '.join(NINE)}.")
    try:
        if write_builtin:
            write_pooled_model(workspace.samples(POOL), BUILTIN, "builtin")
        if ablate:
            click.echo(ablation(workspace))
        if not (write_builtin or ablate):
            summaries = {name: workspace.backtest(name, budget) for name in names}
            click.echo("\n".join(tables(summaries)))
            click.echo(span_calibration(workspace, summaries))
    except FaultcastError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
