"""Checks against culprit lines, and tests to run against the failing test.

python -m benchmarks.regressions.checks CLONES REGRESSIONS

This uses the built-in model and fits nothing. The model has seen the repositories of its pool, so
each figure is also given without them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

import click
import numpy as np

from benchmarks.builtin.samples import POOL
from benchmarks.markdown import table
from benchmarks.regressions.advice import read_case
from benchmarks.regressions.data import Regression, read_regressions
from benchmarks.timing import FOLDER
from faultcast.bot.commands.score import Scoring
from faultcast.mining.git.repository import open_repository
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model

Results = Mapping[str, Sequence[Mapping[str, float]]]  # by repository: each case, by method
_PLACES = {"A hit at the first place": 1, "A hit among the first three": 3}


def outcomes(
    clone: Path, regressions: list[Regression], most: int
) -> Iterator[tuple[str, dict[str, bool]]]:
    """Each measure's title, with whether each method succeeded on one regression."""
    drawn = Random(0).sample(regressions, min(most, len(regressions)))
    with open_repository(clone) as repository:
        scoring = Scoring(repository, load_model(BUILTIN))
        for regression in (each for each in regressions if each.culprits or each in drawn):
            if not (case := read_case(scoring, regression)):
                continue
            if places := case.places():
                for title, count in _PLACES.items():
                    yield title, {method: any(own[:count]) for method, own in places.items()}
            if regression in drawn and (tests := case.tests()):
                yield "A failing test among the first five", tests
        scoring.save()


def compare(title: str, results: Results) -> str:
    """Each method beside the first, with an interval from resampling the cases."""
    found = [[list(case.values()) for case in own] for own in results.values() if own]
    every = np.concatenate(found).astype(float)
    drawn = every[np.random.default_rng(0).integers(len(every), size=(1000, len(every)))].mean(
        axis=1
    )
    low, high = np.quantile(drawn - drawn[:, :1], [0.025, 0.975], axis=0)
    methods = next(own[0] for own in results.values() if own)
    by_repository = np.mean([np.mean(own, axis=0) for own in found], axis=0)
    leads = [f"{one:+.2f} to {other:+.2f}" for one, other in zip(low, high, strict=True)]
    return table(
        f"{title}: {len(every)} in {len(found)} repositories",
        ["Method", "All", "Lead, 95% interval", "Mean over repositories"],
        zip(methods, every.mean(axis=0), ["", *leads[1:]], by_repository, strict=True),
    )


@click.command()
@click.argument("clones", type=FOLDER)
@click.argument("regressions", type=FOLDER)
@click.option("--most", default=20, help="Regressions of each repository whose tests are sought.")
def main(clones: Path, regressions: Path, most: int) -> None:
    """CLONES holds each repository as OWNER+NAME."""
    results: defaultdict[str, defaultdict[str, list]] = defaultdict(lambda: defaultdict(list))
    for name, own in read_regressions(regressions).items():
        if (clones / name).exists():
            for title, outcome in outcomes(clones / name, own, most):
                results[title][name].append(outcome)
    for title, by_name in sorted(results.items()):
        outside = {name: own for name, own in by_name.items() if name not in POOL}
        click.echo(compare(title, by_name))
        click.echo(compare(f"{title}, outside the pool", outside))


if __name__ == "__main__":
    main()
