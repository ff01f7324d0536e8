"""python -m benchmarks.ranking CLONES REGRESSIONS --out DIR"""

import click

from benchmarks.builtin.fitting import Study, study_command
from benchmarks.builtin.samples import NINE, keep
from benchmarks.ranking.tables import tables
from faultcast.bot.commands.backtest import backtest_repository
from faultcast.bot.workspace.opening import Source
from faultcast.models.backtest.summary import BacktestSummary
from faultcast.models.training.options import TrainOptions


def backtest(study: Study, name: str) -> BacktestSummary:
    source, out = Source(study.clones.folder / name), study.clones.out / "backtests" / name
    options = TrainOptions(start_from=study.without(name).model())
    return keep(out / "summary.pickle", lambda: backtest_repository(source, out, options))


@study_command
def main(study: Study) -> None:
    """Backtest the nine, each from a pooled model that has not seen it."""
    click.echo("\n".join(tables({name: backtest(study, name) for name in NINE})))


if __name__ == "__main__":
    main()
