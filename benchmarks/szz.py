"""Our SZZ against PyDriller's, given true fixes whose inducing commits are known.

Both methods get the same diff, the fix against its first parent, and no message. Every id, named
or found, stands for the change that holds it, in each of two units.
"""

import csv
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np

from faultcast.mining.export.reference_szz import blame_with_pydriller
from faultcast.mining.fixes.verdict import Verdict
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.replay import Replay
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import blame_all_removed, blame_likeliest, is_discounted
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.errors import FaultcastError

MAX_CHANGES = 8000  # a fix with a longer history is left out, to bound the run's time
UNITS = ("first-parent changes", "changes, with long-lived branches opened")
OURS, RIVAL = "Faultcast", "PyDriller"


@dataclass(frozen=True)
class Bug:
    fixes: list[str]
    inducing: list[str]


@dataclass(frozen=True)
class Scene:
    """A fix, and the history just before it."""

    history: History
    traced: TracedChange
    holders: dict[str, tuple[str, str]]  # for each commit, the change that holds it in each unit


def read_bugs(data: Path) -> dict[str, list[Bug]]:
    bugs = defaultdict(list)
    for table in sorted(data.glob("*.csv")):
        for row in csv.DictReader(table.read_text().splitlines()):
            if "line_hash" not in row:
                inducing = row.get("inducing_commits") or row["inducing_commit"]
                bugs[row["repo"]].append(Bug(row["fix_commit"].split(), inducing.split()))
    return bugs


def is_held_out(name: str) -> bool:
    """Half of the repositories, and one of the two that have many fixes."""
    large = {"apache/oozie": False, "apache/accumulo": True}
    return large.get(name, hashlib.sha256(name.encode()).digest()[0] % 2 == 1)


def usable_bugs(repository: Repository, bugs: list[Bug]) -> tuple[list[Bug], list[list[str]]]:
    """The bugs whose ids all exist, with full ids, and each fix's first-parent line."""
    usable, lines = [], {}
    for bug in bugs:
        try:
            full = Bug(*(list(map(repository.resolve, ids)) for ids in (bug.fixes, bug.inducing)))
        except FaultcastError:
            continue
        listing = ("rev-list", "--first-parent", "--reverse")
        own = {fix: repository.git(*listing, fix).split() for fix in full.fixes}
        if max(map(len, own.values())) <= MAX_CHANGES:
            usable.append(full)
            lines |= own
    return usable, list(lines.values())


def scenes(
    repository: Repository,
    lines: list[list[str]],
    done: int,
    history: History,
    holders: dict[str, tuple[str, str]],
) -> Iterator[Scene]:
    """Replay the lines past their first `done` commits, each shared stretch once."""
    forks = defaultdict(list)
    for line in lines:
        if len(line) > done:
            forks[line[done]].append(line)
    for left, fork in zip(range(len(forks), 0, -1), forks.values(), strict=True):
        own = History.from_arrays(history.to_arrays()) if left > 1 else history
        known, waiting = dict(holders), []
        shared = [ids[0] for ids in zip(*fork, strict=False) if len(set(ids)) == 1]
        reader, fixes = ChangeReader(repository, own, Rules(Scope())), {line[-1] for line in fork}
        changes = walk_changes(repository, shared[-1], own.head)
        for traced in Replay(reader, lambda *_: Verdict(False)).changes(changes):
            change = traced.change
            waiting += [(each.commit, change.commit) for each in (change, *change.merged)]
            if not change.depth:
                known |= {commit: (change.commit, holder) for commit, holder in waiting}
                waiting = []
                if change.commit in fixes:
                    yield Scene(own, reader.read(change, traced.patches), known)
        yield from scenes(repository, fork, len(shared), own, known)


def our_answers(scene: Scene) -> dict[str, set[str]]:
    history, traced = scene.history, scene.traced
    latest, plain = (
        {history.edits.change[link.inducing] for link in blame(history, traced, Verdict(True))}
        for blame in (blame_likeliest, blame_all_removed)
    )
    counted = not is_discounted(traced.shape, is_root=False)
    kept = {change for change in latest if counted and not history.changes.discounted[change]}
    answers = {OURS: kept, "Faultcast, every removed line": plain}
    return {name: {history.commits[change] for change in found} for name, found in answers.items()}


def pydriller_answers(repository: Repository, fix: str) -> dict[str, set[str]]:
    links = blame_with_pydriller(repository, fix)
    everything = {inducing for _, inducing in links}
    production = {inducing for path, inducing in links if not Scope().skip_reason(path)}
    return {RIVAL: everything, "PyDriller, production Java only": production}


def judge(repository: Repository, bugs: list[Bug]) -> list[dict[str, list[list[int]]]]:
    """For each bug, method and unit: the changes that are right, found and named."""
    bugs, lines = usable_bugs(repository, bugs)
    found: list[dict[str, set[tuple[str, str]]]] = [defaultdict(set) for _ in bugs]
    named: list[set[tuple[str, str]]] = [set() for _ in bugs]
    for scene in scenes(repository, lines, 0, History(), {}):
        fix = scene.traced.change.commit
        answers = our_answers(scene) | pydriller_answers(repository, fix)
        for bug, bug_found, bug_named in zip(bugs, found, named, strict=True):
            if fix in bug.fixes:
                bug_named |= {scene.holders.get(each, (each, each)) for each in bug.inducing}
                for method, commits in answers.items():
                    holders = (scene.holders.get(each, (each, each)) for each in commits)
                    bug_found[method] |= {each for each in holders if each[1] not in bug.fixes}

    def count(own: set[tuple[str, str]], truth: set[tuple[str, str]], unit: int) -> list[int]:
        mine, right = ({each[unit] for each in side} for side in (own, truth))
        return [len(mine & right), len(mine), len(right)]

    return [
        {method: [count(own, truth, unit) for unit in (0, 1)] for method, own in answers.items()}
        for answers, truth in zip(found, named, strict=True)
    ]


def f1(counts: np.ndarray) -> np.ndarray:
    """[..., (right, found, named)] -> [...]"""
    return np.asarray(2 * counts[..., 0] / (counts[..., 1] + counts[..., 2]))


def report(title: str, bugs: Sequence[dict[str, list[list[int]]]], unit: int) -> None:
    counts = {method: np.array([bug[method][unit] for bug in bugs]) for method in bugs[0]}
    draws = np.random.default_rng(0).integers(len(bugs), size=(2000, len(bugs)))
    ours = f1(counts[OURS][draws].sum(1))
    print(f"\n{title}, {len(bugs)} bugs, in {UNITS[unit]}\n")
    print("| Method | Precision | Recall | F1 | Our lead, 95% interval | Mean F1 of a bug |")
    print("| --- | --- | --- | --- | --- | --- |")
    for method, own in counts.items():
        right, found, named = total = own.sum(0)
        low, high = np.quantile(ours - f1(own[draws].sum(1)), [0.025, 0.975])
        lead = "" if method == OURS else f"{low:+.2f} to {high:+.2f}"
        figures = f"{right / max(found, 1):.3f} | {right / named:.3f} | {f1(total):.3f}"
        print(f"| {method} | {figures} | {lead} | {f1(own).mean():.3f} |")


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("clones", type=click.Path(exists=True, path_type=Path))
def main(data: Path, clones: Path) -> None:
    """DATA holds the CSV files, and CLONES a folder `owner+name` for each repository."""
    parts: dict[bool, list[dict[str, list[list[int]]]]] = {False: [], True: []}
    for name, bugs in read_bugs(data).items():
        if (clone := clones / name.replace("/", "+")).exists():
            try:
                with open_repository(clone) as repository:
                    judged = judge(repository, bugs)
            except FaultcastError as error:
                click.echo(f"{name} is left out: {error}", err=True)
                continue
            click.echo(f"{name}: {len(judged)} of {len(bugs)} bugs", err=True)
            parts[is_held_out(name)] += judged
    for unit in range(len(UNITS)):
        report("All", parts[False] + parts[True], unit)
        report("Held out", parts[True], unit)


if __name__ == "__main__":
    main()
