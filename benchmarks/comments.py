"""Writes comments for a reader to grade: python -m benchmarks.comments REPO... --out DIR

The sample is the latest changes to production code, so nobody picks it. Each comment goes in a
file of its own, under the repository and the commit that it is about.
"""

from itertools import islice
from pathlib import Path

import click

from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.render.comment import render_comment
from faultcast.mining.git.repository import open_repository
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.syntax.languages.registry import SOURCE_GLOBS

_SEARCHED = 300  # changes to source files


@click.command()
@click.argument("repositories", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=10, help="Comments for each repository.")
@click.option("--out", type=click.Path(path_type=Path), required=True)
def main(repositories: tuple[Path, ...], count: int, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for number, path in enumerate(repositories, 1):
        with open_repository(path) as repository:
            scoring = Scoring(repository, load_model(BUILTIN))
            commits = repository.latest_changes(
                repository.default_branch(), _SEARCHED, SOURCE_GLOBS
            )
            reports = (
                scoring.report(repository.resolve(f"{commit}^"), commit, commit)
                for commit in commits
            )
            for report in islice((report for report in reports if report.files), count):
                heading = f"Repository: {path}\nCommit: {report.head}\n\n"
                file = out / f"{number}-{report.head[:10]}.md"
                file.write_text(heading + render_comment(report), "utf-8")
            scoring.save()


if __name__ == "__main__":
    main()
