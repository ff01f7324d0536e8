"""How often a buggy line is among a commit's top lines: python -m benchmarks.lines DATA REPO...

The labels are JIT-Defects4J's (Ni et al., ESEC/FSE 2022, on LLTC4J by Herbold et al.).
"""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from math import comb
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.markdown import table
from faultcast.mining.features.syntax import written_code
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.rules import Rules
from faultcast.mining.lines.edits import read_hunks
from faultcast.mining.lines.marks import IS_CODE
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.ranker.lines import line_shares
from faultcast.models.scoring.comparison import compare_change
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.scoring.walking import visit
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model

MIN_ADDED = 20
TOPS = (5, 10)

Labels = dict[str, set[tuple[str, str]]]  # commit -> the path and hash of each buggy line


class Line(NamedTuple):
    """An added line's label, then its score by each method."""

    buggy: bool
    faultcast: float
    any_line: float
    code_line: float
    new_code_line: float
    length: float


_METHODS = ("Faultcast", "Chance", "Chance, code lines", "Chance, new code lines", "Longest line")


def hit_chance(scores: np.ndarray, buggy: np.ndarray, top: int) -> float:
    """The exact chance of a buggy line in the top few, with ties in random order."""
    last = np.sort(scores)[-top]
    above, tied = scores > last, scores == last
    if buggy[above].any():
        return 1.0
    room = top - above.sum()
    return 1 - comb((tied & ~buggy).sum(), room) / comb(tied.sum(), room)


def added_lines(
    cursor: Cursor, traced: TracedChange, buggy: set[tuple[str, str]]
) -> Iterator[Line]:
    """The lines added to production files. Those that are not new code come last for Faultcast."""
    model, repository = cursor.model, cursor.repository
    found = cursor.assess(traced, compare_change(traced))
    for edit, risk in zip(found.edits, found.risks, strict=True):
        shares = line_shares(model.ranker.line_weights, edit.language, written_code(edit))
        scores = dict(zip((line for line, _ in edit.written), risk * shares, strict=True))
        for hunk in read_hunks(repository, edit.patch):
            texts = hunk.new_text.split(b"\n")[: hunk.new_count]
            for number, text in enumerate(texts, hunk.new_start):
                bare = b"".join(text.split())
                is_buggy = (edit.patch.path, hashlib.sha1(bare).hexdigest()[:12]) in buggy
                is_code = bool(edit.marks[number] & IS_CODE)
                score, length = scores.get(number, 0), len(bare) * is_code
                yield Line(is_buggy, score, 0, is_code, number in scores, length)


def measure_project(path: Path, labels: Labels, model_folder: Path) -> tuple[int, np.ndarray]:
    """The labelled commits that are changes, and [commits judged, TOPS, methods]."""
    hits = []
    with open_repository(path) as repository:
        model, tip = load_model(model_folder), repository.default_branch()
        cursor = Cursor(repository, model, Rules(Scope()), [], Cache())
        changes = [it for it in walk_changes(repository, tip, None) if it.commit in labels]
        for change, _, traced in visit(repository, changes, lambda _: cursor):
            lines = list(added_lines(cursor, traced, labels[change.commit]))
            if len(lines) >= MIN_ADDED and any(line.buggy for line in lines):
                buggy, *methods = np.array(lines).T
                hits.append([[hit_chance(m, buggy > 0, top) for m in methods] for top in TOPS])
    if not hits:
        raise FaultcastError(f"{path} has none of its project's commits. Name a full clone.")
    return len(changes), np.array(hits)


def _row(name: str, hits: np.ndarray) -> list[object]:
    """`hits` is [commits, methods]."""
    drawn = np.random.default_rng(0).integers(len(hits), size=(1000, len(hits)))
    means, resampled = hits.mean(axis=0), hits[drawn].mean(axis=1)
    low, high = np.quantile(resampled[:, 0] / resampled[:, 1], [0.025, 0.975])
    times = f"{means[0] / means[1]:.2f} ({low:.2f} to {high:.2f})", f"{means[0] / means[2]:.2f}"
    return [name, len(hits), *means, *times]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("repos", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=click.Path(path_type=Path), default=BUILTIN, help="A pooled model.")
def main(data: Path, repos: tuple[Path, ...], model: Path) -> None:
    """DATA holds buggy_lines.csv. Each clone is named PROJECT or OWNER+PROJECT."""
    labels: defaultdict[str, Labels] = defaultdict(lambda: defaultdict(set))
    with (data / "buggy_lines.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            labels[row["project"]][row["commit"]].add((row["file"], row["line_hash"]))
    results, changes = {}, 0
    for repo in repos:
        project = repo.name.rpartition("+")[2]
        try:
            found, results[project] = measure_project(repo, labels[project], model)
        except FaultcastError as error:
            raise click.ClickException(str(error)) from error
        changes += found
    labelled = sum(len(labels[project]) for project in results)
    results["All commits"] = np.concatenate(list(results.values()))
    click.echo(
        f"Of {labelled} labelled commits, {changes} are changes, and "
        f"{len(results['All commits'])} add {MIN_ADDED} or more production lines with a buggy one "
        "among them.\n"
    )
    header = ["Project", "Commits", *_METHODS, "Times chance", "Times chance, code lines"]
    for at, top in enumerate(TOPS):
        rows = (_row(name, hits[:, at]) for name, hits in results.items())
        click.echo(table(f"A buggy line among the top {top}", header, rows))


if __name__ == "__main__":
    main()
