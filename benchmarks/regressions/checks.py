"""Checks against culprit lines, and tests to run against the failing test.

python -m benchmarks.regressions.checks CLONES REGRESSIONS

This uses the built-in model and fits nothing. The model has seen the repositories of its pool, so
each figure is also given without them.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click

from benchmarks.builtin.samples import POOL
from benchmarks.regressions.__main__ import compare
from benchmarks.regressions.advice import read_case
from benchmarks.regressions.data import Regression, read_regressions
from benchmarks.timing import FOLDER
from faultcast.bot.commands.score import Scoring
from faultcast.mining.git.repository import open_repository
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model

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
