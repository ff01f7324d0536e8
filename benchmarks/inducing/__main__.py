"""python -m benchmarks.inducing DATA CLONES WORK"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.builtin.samples import POOL, keep
from benchmarks.causes.collect import read_listed
from benchmarks.inducing.refitting import (
    Project,
    Scorer,
    regression_part_alone,
    trees,
    with_new_regression_part,
)
from benchmarks.inducing.sampling import take_sample
from benchmarks.markdown import table
from benchmarks.timing import FOLDER
from faultcast.mining.features.rework import LANGUAGE_FEATURES
from faultcast.mining.features.table import columns_of
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model

_FOLDS = 5

Projects = Mapping[str, Project]
Scores = Mapping[Project, np.ndarray]


def load(listing: Path, clones: Path, work: Path) -> Projects:
    """The repositories that have a clone, and an inducing change on its default branch."""
    ranker, projects = load_model(BUILTIN).ranker, {}
    for name, pairs in read_listed([listing]).items():
        if (clone := clones / name.replace("/", "+")).exists():
            read = partial(take_sample, clone, [inducing for _, inducing in pairs])
            projects[clone.name] = Project(keep(work / f"{clone.name}.pickle", read), ranker)
    return {name: project for name, project in projects.items() if len(project.inducing)}


def left_out(
    fit: Callable[[Sequence[Project]], Scorer], every: Sequence[Project], taught: Sequence[Project]
) -> Scores:
    """Score each project by a fit on those of `taught` that are in other folds."""
    scores = {}
    for fold in (every[first::_FOLDS] for first in range(_FOLDS)):
        scorer = fit([project for project in taught if project not in fold])
        scores |= {project: scorer(project) for project in fold}
    return scores


def lead(projects: Sequence[Project], scores: Scores) -> str:
    """The mean lead over lines added, with an interval from resampling projects and changes."""
    leads = [project.ranks(scores[project]) - project.ranks(project.added) for project in projects]
    chance = np.random.default_rng(0)
    means = np.array([chance.choice(own, (1000, len(own))).mean(axis=1) for own in leads])
    drawn = np.take_along_axis(means, chance.integers(len(means), size=means.shape), 0).mean(axis=0)
    low, high = np.quantile(drawn, [0.025, 0.975])
    return f"{np.mean([own.mean() for own in leads]):+.3f} ({low:+.3f} to {high:+.3f})"


def auc(projects: Sequence[Project], scores: Scores) -> float:
    return float(np.mean([project.ranks(scores[project]).mean() for project in projects]))


def language_of(project: Project) -> str:
    """The language of most files that the inducing changes edit."""
    files = np.concatenate([project.changes[place].table for place in project.inducing])
    return LANGUAGE_FEATURES[files[:, columns_of(LANGUAGE_FEATURES)].sum(axis=0).argmax()][3:]


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("clones", type=FOLDER)
@click.argument("work", type=FOLDER)
def main(data: Path, clones: Path, work: Path) -> None:
    """DATA holds the data sets, and CLONES a folder `owner+name` for each repository.

    Each repository is sampled once, into WORK.
    """
    by_name = load(data / "named-causes/links.csv", clones, work / "named")
    tested = load(data / "regressions/regressions.csv", clones, work / "confirmed")
    named, confirmed = list(by_name.values()), list(tested.values())
    every = named + sorted(confirmed, key=lambda project: -len(project.inducing))
    added = {project: project.added for project in every}
    builtin = {project: project.change_risks(project.ranker) for project in every}

    groups: dict[str, list[Project]] = {}
    for project in sorted(named, key=language_of):
        groups.setdefault(language_of(project), []).append(project)
    groups["All"] = named
    groups["Outside the pool"] = [by_name[name] for name in by_name if name not in POOL]
    groups["Confirmed regressions"] = confirmed
    header = ["Language", "Repositories", "Changes", "Lines added", "Faultcast", "Lead"]
    rows = (
        [title, len(own), changes, auc(own, added), auc(own, builtin), lead(own, builtin)]
        for title, own in groups.items()
        for changes in [sum(len(project.inducing) for project in own)]
    )
    click.echo(table("The built-in model", header, rows))

    rankers = {
        "Built-in model": builtin,
        "Its files' risks alone": {project: project.hazard for project in every},
        "Regression part alone": left_out(regression_part_alone, every, confirmed),
        "Regression part, on confirmed": left_out(with_new_regression_part, every, confirmed),
        "Regression part, on both sets": left_out(with_new_regression_part, every, every),
        "Trees": left_out(partial(trees, ()), every, every),
    }
    for extras in (("kind",), ("past",), ("users",), ("kind", "past", "users")):
        rankers[f"Trees, with {', '.join(extras)}"] = left_out(partial(trees, extras), every, every)
    leads = ([title, lead(named, own), lead(confirmed, own)] for title, own in rankers.items())
    click.echo(table("Leads over lines added", ["Ranker", "Named", "Confirmed"], leads))


if __name__ == "__main__":
    main()
