"""Runs a group of methods over the halvings, and keeps results.csv up to date."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import sklearn
from joblib import Parallel, delayed
from msgspec.structs import replace
from tqdm import tqdm

from benchmarks.ldfr.data import Trial
from benchmarks.ldfr.groups import Group
from benchmarks.ldfr.measures import Measures, measure
from faultcast.models.scorers.ldfr.embedding import Embedder
from faultcast.models.scorers.ldfr.networks import fit_embedders
from faultcast.models.scorers.ldfr.presets import LOSSES, PRESETS

TRIALS_AT_ONCE = {"cpu": 30, "cuda": 810}


class Key(NamedTuple):
    dataset: str
    family: str
    method: str
    repeat: int


Results = dict[Key, Measures]


def read_results(path: Path) -> Results:
    if not path.exists():
        return {}
    with path.open(newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return {
        Key(dataset, family, method, int(repeat)): Measures(*map(float, values))
        for dataset, family, method, repeat, *values in rows
    }


def append_results(path: Path, results: Results) -> None:
    """One write for the whole batch, so that an interrupted run leaves whole trials."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if not path.exists():
        writer.writerow([*Key._fields, *Measures._fields])
    writer.writerows([*key, *(f"{v:.6f}" for v in values)] for key, values in results.items())
    with path.open("a", newline="", encoding="utf-8") as file:
        file.write(text.getvalue())


def run(group: Group, trials: Sequence[Trial], path: Path, device: str, jobs: int) -> None:
    """Add to `path` what it lacks. The trials are all of one family."""
    done = read_results(path)
    left = [t for t in trials if Key(t.dataset, t.family, group.marker, t.repeat) not in done]
    step = TRIALS_AT_ONCE[device]
    title = f"{group.marker}, {trials[0].family}"
    with tqdm(total=len(left), desc=title, disable=None) as bar, Parallel(jobs) as parallel:
        for start in range(0, len(left), step):
            batch = left[start : start + step]
            parts = parallel(
                delayed(_judge)(group, trial, embedders)
                for trial, embedders in zip(batch, _embedders(group, batch, device), strict=True)
            )
            append_results(path, {key: value for part in parts for key, value in part.items()})
            bar.update(len(batch))


def _embedders(group: Group, trials: Sequence[Trial], device: str) -> list[dict[str, Embedder]]:
    tasks = [replace(t.split.train, loss=LOSSES[loss]) for t in trials for loss in group.losses]
    fitted = iter(fit_embedders(tasks, PRESETS[group.preset], device) if tasks else [])
    return [{loss: next(fitted) for loss in group.losses} for _ in trials]


def _judge(group: Group, trial: Trial, embedders: Mapping[str, Embedder]) -> Results:
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        flags = group.flag(trial.split, embedders)
    return {
        Key(trial.dataset, trial.family, method, trial.repeat): measure(
            flagged, trial.test_labels, trial.test_loc
        )
        for method, flagged in flags.items()
    }
