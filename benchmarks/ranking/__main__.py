"""python -m benchmarks.ranking CLONE... --out DIR"""

from pathlib import Path

import click

from benchmarks.ranking.tables import tables
from benchmarks.ranking.votes import JudgedRows
from benchmarks.timing import FOLDER
from faultcast.bot.commands.backtest import SUMMARY_FILE, backtest_repository
from faultcast.bot.workspace.opening import Source
from faultcast.models.backtest.summary import BacktestSummary
from faultcast.models.training.options import TrainOptions


@click.command()
@click.argument("clones", type=FOLDER, nargs=-1, required=True)
@click.option("--out", required=True, type=click.Path(path_type=Path))
def main(clones: tuple[Path, ...], out: Path) -> None:
    """Backtest each clone, unless the folder `--out` already holds its results."""
    summaries, gains = {}, {}
    for clone in clones:
        results = out / clone.name / "results"
        if not (results / SUMMARY_FILE).exists():
            backtest_repository(Source(clone), results, TrainOptions(device="cpu"))
        name = clone.name.replace("+", "/")
        summaries[name] = BacktestSummary.model_validate_json((results / SUMMARY_FILE).read_bytes())
        gains[name] = list(map(JudgedRows(results).gain_of, ("ldfr", "ada4dp")))
    click.echo("\n".join(tables(summaries, gains)))


if __name__ == "__main__":
    main()
