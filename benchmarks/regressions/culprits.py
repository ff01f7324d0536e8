"""Checks against culprit lines: python -m benchmarks.regressions.culprits CLONES REGRESSIONS

This uses the built-in model and fits nothing, so the repositories of its pool are also left out.
"""

from pathlib import Path

import click

from benchmarks.builtin.samples import POOL
from benchmarks.regressions.__main__ import compare
from benchmarks.regressions.advice import read_case
from benchmarks.regressions.data import read_regressions
from benchmarks.timing import FOLDER
from faultcast.bot.commands.score import Scoring
from faultcast.mining.git.repository import open_repository
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model


@click.command()
@click.argument("clones", type=FOLDER)
@click.argument("regressions", type=FOLDER)
def main(clones: Path, regressions: Path) -> None:
    """CLONES holds each repository as OWNER+NAME."""
    places = {}
    for name, all_regressions in read_regressions(regressions).items():
        known = [regression for regression in all_regressions if regression.culprits]
        if known and (clones / name).exists():
            with open_repository(clones / name) as repository:
                scoring = Scoring(repository, load_model(BUILTIN))
                cases = filter(None, (read_case(scoring, regression) for regression in known))
                places[name] = list(filter(None, (case.places() for case in cases)))
    outside = {name: own for name, own in places.items() if name not in POOL}
    for group, chosen in (("all", places), ("outside the pool", outside)):
        for count in (1, 3):
            hits = {
                name: [{method: any(own[:count]) for method, own in case.items()} for case in cases]
                for name, cases in chosen.items()
            }
            click.echo(compare(f"A hit among the first {count}, {group}", hits))


if __name__ == "__main__":
    main()
