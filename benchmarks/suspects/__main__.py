"""python -m benchmarks.suspects CLONES DATA --out DIR [--fit]"""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np
from msgspec import Struct
from scipy.optimize import minimize

from benchmarks.builtin.samples import Clones
from benchmarks.markdown import table
from benchmarks.suspects.cases import Link, cases_of, read_links
from faultcast.bot.commands.score import Scoring
from faultcast.bot.workspace.opening import Workspace
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.records import Change
from faultcast.mining.suspects.ties import Candidate, find_ties
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.scoring import suspects
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.syntax.languages.registry import stem_of

TUNED_ON = """jhy+jsoup alibaba+fastjson crawler-commons+crawler-commons lemire+javaewah
apache+datasketches-java apache+commons-compress netty+netty mozilla+pdf.js curl+curl"""
JUDGED_ON = """google+closure-templates alibaba+druid sboesebeck+morphium mikera+vectorz
jdereg+java-util mybatis+mybatis-3 killme2008+aviatorscript bguerout+jongo DiUS+java-faker
scijava+scijava-common Esri+geometry-api-java openvswitch+ovs alacritty+alacritty containers+podman
angular+components openstack+nova"""
_MOST_CASES = 40  # of each kind, from one repository
_MOST_WEIGHT = 25  # of one repository's cases of a kind, in the fit
_TEST_AFFIX = re.compile(r"^test_?|[._-]?(tests?|spec)$", re.IGNORECASE)


class Ranked(Struct, frozen=True):
    kind: str
    changes: list[Change]
    commits: list[str]  # of the candidates
    cause: int
    features: dict[str, np.ndarray]
    in_log: np.ndarray  # whether `git log` on the files that the evidence names lists it


def rank_cases(links: list[Link], opened: Workspace) -> list[Ranked]:
    repository, ranked = opened.repository, []
    cursor = Scoring(repository, load_model(BUILTIN)).cursor_at(opened.until)
    numbers = {commit: number for number, commit in enumerate(cursor.timeline.commits)}
    cases, taken, known = list(cases_of(opened, links)), Counter(), {}
    random.Random(0).shuffle(cases)
    for case in cases:
        taken.update(case.evidence.keys())
        if not (kinds := [kind for kind in case.evidence if taken[kind] <= _MOST_CASES]):
            continue
        changes = walk_changes(repository, case.bad, case.good)
        unread = [it for it in changes if it.commit not in known and it.commit in numbers]
        known |= {it.change.commit: it for it in suspects.read_candidates(cursor, unread)}
        commits = [change.commit for change in changes if change.commit in known]
        candidates = [known[commit] for commit in commits]
        view = RepositoryView(
            repository.blobs, cursor.rules.scope, cursor.timeline, numbers[case.bad] + 1, case.bad
        )
        for kind in kinds if case.cause in commits else ():
            text = case.evidence[kind]
            features = suspects.suspect_features(candidates, find_ties(view, candidates, text))
            label = f"{kind}, {'confirmed' if links[0].tests else 'named'} cause"
            cause = commits.index(case.cause)
            ranked.append(Ranked(label, changes, commits, cause, features, _log(candidates, text)))
    return ranked


def _log(candidates: Sequence[Candidate], text: str) -> np.ndarray:
    """The files that the text names, and those that its tests are named after."""
    stems = set(map(stem_of, re.findall(r"[\w.-]+\.(?:java|py|[jt]s|go|rs|[ch])\b", text)))
    stems |= {_TEST_AFFIX.sub("", stem) for stem in stems}
    return np.array(
        [not stems.isdisjoint(map(stem_of, [*it.paths, *it.test_paths])) for it in candidates]
    )


def _steps(case: Ranked, chances: np.ndarray) -> int:
    """Of a bisection that always tests the commit which halves what is left of the chance."""
    changes, steps = case.changes, 0
    chance_of = dict(zip(case.commits, chances, strict=True))
    while True:
        left = {it.commit: chance_of[it.commit] for it in changes if it.commit in chance_of}
        total = sum(left.values())
        if not (split := suspects.next_to_test(changes, {k: v / total for k, v in left.items()})):
            return steps + math.ceil(math.log2(len(left)))
        commits = [change.commit for change in changes]
        cut, steps = commits.index(split[0]) + 1, steps + 1
        changes = changes[:cut] if case.commits[case.cause] in commits[:cut] else changes[cut:]


def _results(case: Ranked) -> dict[str, list[float]]:
    """For each order: first, among five, and steps. Among equals, the newest change comes first."""
    size = len(case.commits)
    nothing = {name: np.zeros(size) for name in case.features}
    orders = {
        "`suspects`": suspects.chances(case.features),
        "`suspects` with no evidence": suspects.chances(
            nothing | {name: case.features[name] for name in ("risk", "lines_removed")}
        ),
        "`git log` on the named files": 1 + 9.0 * case.in_log,
        "Newest first, and plain bisection": np.ones(size),
    }
    places = {
        name: np.argsort(-own[::-1], kind="stable").tolist().index(size - 1 - case.cause)
        for name, own in orders.items()
    }
    return {name: [at < 1, at < 5, _steps(case, orders[name])] for name, at in places.items()}


def _tables(cases: dict[str, list[Ranked]]) -> Iterator[str]:
    by_kind = defaultdict(list)
    for name, own in cases.items():
        for case in own:
            by_kind[case.kind].append((name, case, _results(case)))
    for kind, own in sorted(by_kind.items()):
        median = np.median([len(case.commits) for _, case, _ in own])
        title = f"{kind}: {dict(Counter(it[0] for it in own))}, median {median:.0f} changes"
        rows = ([order, *np.mean([it[2][order] for it in own], 0)] for order in own[0][2])
        yield table(f"{len(own)} with a {title}", ["Order", "First", "Among five", "Steps"], rows)


def _fit(cases: dict[str, list[Ranked]]) -> dict[str, float]:
    """A conditional logit, with the weights of a trace's frames held as they are."""
    every = [case for own in cases.values() for case in own]
    counts = [sum(it.kind == case.kind for it in own) for own in cases.values() for case in own]
    names = [name for name in every[0].features if name not in suspects.TRACE_WEIGHTS]
    tables = [np.column_stack([case.features[name] for name in names]) for case in every]
    held = [sum(w * case.features[k] for k, w in suspects.TRACE_WEIGHTS.items()) for case in every]

    def loss(weights: np.ndarray) -> float:
        total = weights @ weights
        for case, rows, fixed, count in zip(every, tables, held, counts, strict=True):
            scores = rows @ weights + fixed
            total += min(1, _MOST_WEIGHT / count) * (
                np.logaddexp.reduce(scores) - scores[case.cause]
            )
        return total

    return dict(zip(names, minimize(loss, np.zeros(len(names))).x.round(2).tolist(), strict=True))


@click.command()
@click.argument("clones", type=click.Path(exists=True, path_type=Path))
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), required=True, help="Keeps what was read.")
@click.option("--fit", is_flag=True, help="Print the weights, from the other repositories.")
def main(clones: Path, data: Path, out: Path, fit: bool) -> None:
    """Where `suspects` ranks the known cause. DATA holds `regressions` and `named-causes`."""
    links = read_links(data)
    cases = {
        name: Clones(clones, out).kept("suspects", name, partial(rank_cases, links[name]))
        for name in (TUNED_ON if fit else JUDGED_ON).split()
    }
    click.echo(f"WEIGHTS = {_fit(cases)}" if fit else "\n".join(_tables(cases)))


if __name__ == "__main__":
    main()
