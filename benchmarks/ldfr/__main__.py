"""LDFR's published experiment: python -m benchmarks.ldfr DATA --out DIR."""

from collections.abc import Sequence
from pathlib import Path

import click
import torch

from benchmarks.ldfr import data, experiment, report
from benchmarks.ldfr.groups import GROUPS
from faultcast.mining.support.errors import FaultcastError


@click.command(context_settings={"show_default": True})
@click.argument("folder", metavar="DATA", type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", default="*", metavar="GLOB", help="The data sets to run, by name.")
@click.option("--repeats", default=30, type=click.IntRange(min=1), help="Halvings of each set.")
@click.option(
    "--family", multiple=True, default=list(data.FAMILIES), type=click.Choice(data.FAMILIES)
)
@click.option("--group", multiple=True, default=list(GROUPS), type=click.Choice(GROUPS))
@click.option("--device", default="cpu", type=click.Choice(experiment.TRIALS_AT_ONCE))
@click.option("--jobs", default=1, type=click.IntRange(min=1), help="Processes for classifiers.")
def main(
    folder: Path,
    out: Path,
    only: str,
    repeats: int,
    family: Sequence[str],
    group: Sequence[str],
    device: str,
    jobs: int,
) -> None:
    """Write results.csv, summary.csv and ranks.png. A second run adds only what is missing."""
    if device == "cuda" and not torch.cuda.is_available():
        raise click.UsageError("torch finds no GPU. Use --device cpu.")
    try:
        datasets = data.load(folder, only)
    except FaultcastError as error:
        raise click.UsageError(str(error)) from error
    out.mkdir(parents=True, exist_ok=True)
    for name in group:
        for metrics in family:
            trials = [data.trial(d, metrics, repeat) for d in datasets for repeat in range(repeats)]
            experiment.run(GROUPS[name], trials, out / "results.csv", device, jobs)
    rows = report.summarise(experiment.read_results(out / "results.csv"))
    report.write_summary(out / "summary.csv", rows)
    report.plot(out / "ranks.png", rows)
    click.echo((out / "summary.csv").read_text(encoding="utf-8"), nl=False)


if __name__ == "__main__":
    main()
