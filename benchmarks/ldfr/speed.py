"""Batched training against a plain torch loop: python -m benchmarks.ldfr.speed DATA."""

import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import click
import torch
from msgspec.structs import replace

from benchmarks.ldfr import data
from benchmarks.ldfr.plain import fit_plainly
from faultcast.models.scorers.ldfr.embedding import Scaler
from faultcast.models.scorers.ldfr.networks import fit_embedders
from faultcast.models.scorers.ldfr.presets import PRESETS
from faultcast.models.scorers.ldfr.triplets import Task, batches

STEPS = 500
ROUNDS = 5
HALVINGS = 4
PRESET = replace(PRESETS["paper"], schedule=((STEPS, 1e-5),))


def microseconds_per_step(tasks: list[Task]) -> tuple[float, float]:
    """CPU time for one step of one network: (plain, batched), each the median of its rounds."""
    first = tasks[0]
    # The plain loop gets its batch ready-made; the batched trainer pays for drawing its own.
    scaled = Scaler.fit(first.metrics).apply(first.metrics)
    ready = cycle(islice(batches([first], [scaled], PRESET, "cpu"), 1))
    rounds = [
        (
            _timed(lambda: fit_plainly(first, PRESET, ready)),
            _timed(lambda: fit_embedders(tasks, PRESET)) / len(tasks),
        )
        for _ in range(ROUNDS)
    ]
    plain, batched = (median(times) / STEPS * 1e6 for times in zip(*rounds, strict=True))
    return plain, batched


def _timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


@click.command()
@click.argument("folder", metavar="DATA", type=click.Path(exists=True, path_type=Path))
def main(folder: Path) -> None:
    """Time the paper's network on one thread, for each family of metrics."""
    torch.set_num_threads(1)
    datasets = data.load(folder)
    click.echo("family,networks,plain_us,batched_us,ratio")
    for family in data.FAMILIES:
        tasks = [data.trial(d, family, r).split.train for d in datasets for r in range(HALVINGS)]
        plain, batched = microseconds_per_step(tasks)
        click.echo(f"{family},{len(tasks)},{plain:.0f},{batched:.1f},{plain / batched:.0f}")


if __name__ == "__main__":
    main()
