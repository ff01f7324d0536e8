"""Judges our links against causes that fixes' authors named, and against the Java oracles."""

import pickle
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize

from benchmarks.causes.collect import Collected, collect, read_listed
from benchmarks.markdown import table
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.history.suspects import WEIGHTS, Clues, chances, clue_table, find_suspects
from faultcast.mining.history.szz import LEAST_CHANCE, LIKELY_CHANCE, removed_origins

FOLDER = click.Path(exists=True, path_type=Path)


class Project:
    """One repository's fixes that change code, each with its suspects' clues."""

    def __init__(self, collected: Collected) -> None:
        self.collected, history = collected, collected.history
        self.causes, self.suspects, self.clues, self.plain = [], [], [], []
        for fix in collected.fixes:
            traced = fix.restored()
            if (causes := fix.causes - {fix.change}) and traced.shape.code_files:
                suspects = find_suspects(history, traced)
                self.causes.append(causes)
                self.suspects.append(list(suspects))
                self.clues.append(clue_table(history, traced, suspects))
                self.plain.append(latest_origin(history, traced))

    def guesses(self, weights: Clues, least: float, most: int | None = 1) -> list[set[int]]:
        """For each fix, its `most` likeliest suspects that have at least this chance."""
        found = []
        for suspects, clues in zip(self.suspects, self.clues, strict=True):
            own = chances(clues, weights)
            likeliest = np.argsort(-own, kind="stable")[:most]
            found.append({suspects[place] for place in likeliest if own[place] >= least})
        return found

    def judge(self, guesses: list[set[int]]) -> list[float]:
        """Recall of all listed links, recall where the fix changes code, and precision.

        As in `links.csv`, a discounted change is not blamed.
        """
        discounted = self.collected.history.changes.discounted
        kept = [{change for change in guess if not discounted[change]} for guess in guesses]
        right = sum(map(len, map(set.intersection, kept, self.causes)))
        totals = self.collected.listed, sum(map(len, self.causes)), max(1, sum(map(len, kept)))
        return [right / total for total in totals]

    def share_linked(self) -> tuple[int, int]:
        """How many of the listed links between changes to production files mining finds."""
        history = self.collected.history
        change_of = history.edits.change
        found = {(change_of[link.fix], change_of[link.inducing]) for link in self.collected.links}
        wanted = {
            (fix, cause)
            for fix, cause in self.collected.pairs
            if cause < fix and history.edits_of(fix) and history.edits_of(cause)
        }
        return len(wanted & found), len(wanted)


def latest_origin(history: History, fix: TracedChange) -> set[int]:
    """The baseline, R-SZZ: the latest change that wrote a line which the fix removes."""
    origins = [origin for edit in fix.edits for origin in removed_origins(edit)]
    return {history.edits.change[max(origins)]} if origins else set()


def fit(projects: list[Project]) -> Clues:
    """Each project counts by the square root of its number of fixes."""
    rows, is_cause, groups, weights = [], [], [], []
    for project in projects:
        for causes, suspects, clues in zip(
            project.causes, project.suspects, project.clues, strict=True
        ):
            hits = [suspect in causes for suspect in suspects]
            rows += [clues, np.zeros((1, clues.shape[1]))]  # the last row stands for "none of them"
            is_cause += [*hits, not any(hits)]
            groups += [len(weights)] * (len(hits) + 1)
            weights.append(len(project.causes) ** -0.5)
    clues, right, group, weight = np.vstack(rows), *map(np.array, (is_cause, groups, weights))

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(clues @ slopes)
        chance = odds / np.bincount(group, odds)[group]
        found = np.bincount(group, chance * right)
        gradient = clues.T @ (weight[group] * chance * (1 - right / found[group]))
        return 0.01 * slopes @ slopes - weight @ np.log(found), gradient + 0.02 * slopes

    return Clues(
        *minimize(loss, np.array(WEIGHTS), jac=True, method="L-BFGS-B").x.round(2).tolist()
    )


def load(tables: list[Path], clones: Path, work: Path) -> dict[str, Project]:
    projects = {}
    for name, listed in read_listed(tables).items():
        folder = name.replace("/", "+")
        stored = work / f"{folder}.pickle"
        if not stored.exists() and (clones / folder).exists():
            collect(clones / folder, listed, stored)
        if stored.exists():
            projects[name] = Project(pickle.loads(stored.read_bytes()))
    return projects


def report(title: str, projects: dict[str, Project], weights: dict[str, Clues]) -> None:
    def judged(least: float, most: int | None = 1) -> list[list[float]]:
        return [
            project.judge(project.guesses(weights[name], least, most))
            for name, project in projects.items()
        ]

    figures = {
        "R-SZZ": [project.judge(project.plain) for project in projects.values()],
        "Faultcast": judged(LEAST_CHANCE),
        "Its likely guesses": judged(LIKELY_CHANCE),
        "Every suspect with a chance of 0.2": judged(0.2, None),
        "Every suspect with a chance of 0.1": judged(0.1, None),
    }
    measures = ["Recall, all links", "Recall, fixes to code", "Precision"]
    means = ([method, *np.mean(own, axis=0)] for method, own in figures.items())
    print(table(f"{title}: means of {len(projects)}", ["Method", *measures], means))
    rows = (
        [name, project.collected.listed, *ours, *theirs[1:]]
        for (name, project), ours, theirs in zip(
            projects.items(), figures["Faultcast"], figures["R-SZZ"], strict=True
        )
    )
    print(table(title, ["Repository", "Links", *measures, "R-SZZ: recall", "Precision"], rows))


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("clones", type=FOLDER)
@click.argument("work", type=FOLDER)
def main(data: Path, clones: Path, work: Path) -> None:
    """DATA holds the data sets, and CLONES a folder `owner+name` for each repository.

    Each repository is mined once, into WORK.
    """
    (work / "named").mkdir(exist_ok=True)
    named = load([data / "named-causes/links.csv"], clones, work / "named")
    linked = np.array([project.share_linked() for project in named.values()])
    print(f"Linked: {linked[:, 0].sum()} of {linked[:, 1].sum()}")
    print(f"Mean share over repositories: {np.mean(linked[:, 0] / linked[:, 1]):.3f}")
    print(f"Weights: {fit(list(named.values()))}")
    left_out = {name: fit([named[other] for other in named if other != name]) for name in named}
    report("Named causes, each repository left out of its fit", named, left_out)
    oracles = [data / "szz/wen2019.csv", data / "regressions/regressions.csv"]
    java = load(oracles, clones, work)
    report("Java oracles", java, dict.fromkeys(java, WEIGHTS))


if __name__ == "__main__":
    main()
