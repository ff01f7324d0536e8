"""python -m benchmarks.builtin CLONES REGRESSIONS --out DIR"""

import logging
from pathlib import Path

import click

from benchmarks.builtin.fitting import Fit
from benchmarks.builtin.samples import Clones
from benchmarks.regressions.data import read_regressions
from benchmarks.timing import FOLDER
from faultcast.models.storage.folders import BUILTIN


@click.command()
@click.argument("clones", type=FOLDER)
@click.argument("regressions", type=FOLDER)
@click.option("--out", required=True, type=click.Path(path_type=Path))
def main(clones: Path, regressions: Path, out: Path) -> None:
    """Fit the built-in model on every repository, and write it into the package."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("benchmarks").setLevel(logging.INFO)
    Fit(Clones(clones, out), read_regressions(regressions)).write(BUILTIN)


if __name__ == "__main__":
    main()
