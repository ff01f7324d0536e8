"""python -m benchmarks.left_behind CLONE... --out FILE

How often real changes get a check with `elsewhere`. Each such check is written to FILE as a line
of JSON, for a reader to judge. The clones must hold `refs/pull/*`, as `git clone --mirror` gives.
"""

import json
import random
import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TextIO

import click

from benchmarks.markdown import table
from faultcast.bot.report.sentences.wording import in_words
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.left_behind import left_behind
from faultcast.models.scoring.comparison import compare_change
from faultcast.syntax.differences.records import Difference, Kind
from faultcast.syntax.languages.registry import SOURCE_GLOBS

MERGED, INNER, PULLS = "Merged changes", "Commits inside pull requests", "Pull requests"
KINDS = [
    Kind.STILL_USED,
    Kind.UNDEFINED_NAME,
    Kind.CALL_UNFIT,
    Kind.MEMBER_UNHANDLED,
    Kind.COPY_MISSED,
    Kind.BASE_CHANGED,
]
_MAX_FILES = 30


class Sample(NamedTuple):
    group: str
    base: str
    head: str
    base_tip: str


def samples(repository: Repository, counts: dict[str, int], seed: int) -> Iterator[Sample]:
    """A pull request is held against the default branch as it stood at its last commit."""
    tip, chance = repository.default_branch(), random.Random(seed)

    def drawn(group: str, *revisions: str) -> list[list[str]]:
        listed = repository.origin.git("rev-list", "--timestamp", "--parents", *revisions)
        rows = [row for row in map(str.split, listed.splitlines()) if len(row) > 2]
        return chance.sample(rows, min(len(rows), counts[group]))

    for _, head, parent, *_ in drawn(MERGED, "--first-parent", tip):
        yield Sample(MERGED, parent, head, parent)
    inner = ("--no-merges", "--glob=refs/pull/*/head", f"^{tip}")
    for _, head, parent in drawn(INNER, *inner):
        yield Sample(INNER, parent, head, parent)
    listed = repository.git("rev-list", "--timestamp", "--first-parent", "--reverse", tip)
    line = [(int(row.split()[0]), row.split()[1]) for row in listed.splitlines()]
    for when, head, *_ in drawn(PULLS, "--no-walk", "--glob=refs/pull/*/head"):
        base_tip = line[max(0, bisect_right(line, (int(when),)) - 1)][1]
        for base in repository.merge_bases(base_tip, head)[:1]:
            yield Sample(PULLS, base, head, base_tip)


def study(clone: Path, counts: dict[str, int], seed: int, out: TextIO) -> dict[str, Counter]:
    """For each group: its changes to production code, and those with each kind of check."""
    totals: defaultdict[str, Counter] = defaultdict(Counter)
    with open_repository(clone) as repository:
        rules = read_rules(repository, repository.default_branch(), Scope(), None)
        drawn = list(samples(repository, counts, seed))
        streamed = stream_patches(
            repository, [(each.head, each.base) for each in drawn], SOURCE_GLOBS
        )
        for (group, base, head, base_tip), patches in zip(drawn, streamed, strict=True):
            if len(patches) > _MAX_FILES:
                continue
            traced = ChangeReader(repository, History(), rules).read(
                Change(head, 0, "", ""), patches
            )
            if not traced.edits:
                continue
            revisions = {"base": base, "head": head, "base_tip": base_tip}
            find = partial(left_behind, repository, rules.scope, traced.edits, **revisions)
            # Comparing costs more than the search, and only tells which edits can have copies.
            whole = [Difference(Kind.EXIT_ADDED, e.patch.path, 1, 1 << 30) for e in traced.edits]
            started = time.process_time()
            checks = find(whole)
            seconds = time.process_time() - started
            if any(check.kind is Kind.COPY_MISSED for check in checks):
                checks = find(compare_change(traced).differences)
            totals[group].update({check.kind for check in checks})
            totals[group].update(changes=1, any=bool(checks), seconds=seconds)
            for check in checks:
                record = {"clone": str(clone), "group": group, "kind": check.kind}
                record |= {"base": base, "head": head, "base_tip": base_tip}
                record |= {"path": check.path, "line": check.start}
                record |= {"text": in_words(check.description), "elsewhere": check.elsewhere}
                print(json.dumps(record), file=out, flush=True)
    return totals


@click.command(help=__doc__)
@click.argument("clones", nargs=-1, type=Path)
@click.option("--out", type=click.File("w"), required=True)
@click.option("--merged", default=60, help="Changes to draw from each default branch.")
@click.option("--inner", default=250, help="Commits to draw from inside pull requests.")
@click.option("--pulls", default=60, help="Whole pull requests to draw.")
@click.option("--seed", default=0)
def main(clones: list[Path], out: TextIO, merged: int, inner: int, pulls: int, seed: int) -> None:
    totals: defaultdict[str, Counter] = defaultdict(Counter)
    for clone in clones:
        counts = {MERGED: merged, INNER: inner, PULLS: pulls}
        for group, own in study(clone, counts, seed, out).items():
            totals[group].update(own)
    rows = []
    for group, own in totals.items():
        shares = (f"{own[key] / own['changes']:.1%}" for key in ("any", *KINDS))
        rows.append([group, own["changes"], *shares, round(own["seconds"] / own["changes"] * 1000)])
    headings = ["Sample", "Changes", "Any", *(f"`{kind}`" for kind in KINDS), "CPU ms a change"]
    click.echo(table("Changes with a check that has `elsewhere`", headings, rows))


if __name__ == "__main__":
    main()
