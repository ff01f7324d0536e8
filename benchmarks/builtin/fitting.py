"""Fits a whole pooled model: the ranker, the scorers and the forecaster."""

import logging
import shutil
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from msgspec import Struct

from benchmarks.builtin.breaking import fit_regression_weights, take_pairs
from benchmarks.builtin.forecast import fit_forecaster, fit_scorers
from benchmarks.builtin.samples import POOL, Clones, keep
from benchmarks.regressions.data import Regression, read_regressions
from benchmarks.timing import FOLDER
from faultcast.mining.support.arrays import write_arrays
from faultcast.mining.support.output import staged
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.models.forecast.forecaster import Forecaster
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.interface import Effort
from faultcast.models.storage.folders import MANIFEST_FILE, write_model
from faultcast.models.storage.manifest import Kind, Manifest
from faultcast.models.storage.parts import FORECASTER_FILE, RANKER_FILE
from faultcast.models.training.pooling import fit_pool

log = logging.getLogger(__name__)

FOLDS = 3
_EFFORT = Effort("compact", 2.0, "cpu")


class Fit(Struct, frozen=True):
    """The steps of one model. Each is kept in `out`, and done only when it is asked for."""

    study: "Study"
    names: Sequence[str]
    out: Path

    @property
    def pool(self) -> list[str]:
        return [name for name in self.names if name in POOL]

    def ranker(self) -> tuple[Ranker, Levels]:
        def fit() -> tuple[Ranker, Levels]:
            samples, pairs = [], []
            for name in self.names:
                samples.append((mined := self.study.clones.mined(name)).sample)
                pairs.append(take_pairs(mined.dataset, self.study.regressions.get(name, [])))
            return fit_pool(samples, fit_regression_weights(pairs))

        return keep(self.out / "ranker.pickle", fit)

    def scores(self) -> list[dict[str, np.ndarray]]:
        """The scorers' estimates for the sampled versions. Their files go to `out/scorers`."""

        def fit() -> list[dict[str, np.ndarray]]:
            torch.set_num_threads(1)
            with staged(self.out / "scorers") as stage:
                return fit_scorers(stage, list(map(self.study.clones.versions, self.pool)), _EFFORT)

        return keep(self.out / "scores.pickle", fit)

    def forecaster(self, scorers: Sequence[str] | None = None) -> Forecaster:
        """With `scorers`, one that knows only these."""
        scores = [
            {name: own[name] for name in (own if scorers is None else scorers)}
            for own in self.scores()
        ]
        tables, fixed = keep(self.out / "outlooks.pickle", self._outlooks)
        name = "-".join(["forecaster", *scores[0]])
        return keep(self.out / f"{name}.pickle", lambda: fit_forecaster(tables, scores, fixed))

    def write(self, folder: Path, kind: Kind) -> None:
        (ranker, levels), forecaster = self.ranker(), self.forecaster()

        def write_parts(parts: Path) -> Manifest:
            shutil.copytree(self.out / "scorers", parts, dirs_exist_ok=True)
            write_arrays(parts / RANKER_FILE, ranker.to_arrays())
            write_arrays(parts / FORECASTER_FILE, forecaster.to_arrays())
            return Manifest(kind=kind, levels=levels)

        write_model(folder, write_parts)
        (folder / ".lock").unlink(missing_ok=True)

    def model(self) -> Path:
        if not (self.out / "model" / MANIFEST_FILE).exists():
            self.write(self.out / "model", "pooled")
        return self.out / "model"

    def _outlooks(self) -> tuple[list[np.ndarray], np.ndarray]:
        tables, fixed, ranker = [], [], self.ranker()[0]
        for name in self.pool:
            dataset = self.study.clones.mined(name).dataset
            histories, risks = FileHistories(dataset), ranker.risks(dataset.features)
            for own in self.study.clones.versions(name):
                tables.append(histories.table(own.version, risks)[own.rows])
                fixed.append(own.fixed)
        return tables, np.concatenate(fixed)


class Study(Struct, frozen=True, dict=True):
    """All the repositories, in folds that each hold some of every language."""

    clones: Clones
    regressions: dict[str, list[Regression]]

    @cached_property
    def names(self) -> list[str]:
        others = sorted(
            self.regressions.keys() - set(POOL), key=lambda it: (-len(self.regressions[it]), it)
        )
        return [*POOL, *(name for name in others if (self.clones.folder / name).exists())]

    def whole(self) -> Fit:
        return Fit(self, self.names, self.clones.out / "whole")

    def without(self, name: str) -> Fit:
        fold = self.names.index(name) % FOLDS
        kept = [it for at, it in enumerate(self.names) if at % FOLDS != fold]
        return Fit(self, kept, self.clones.out / f"fold-{fold}")


def study_command(command: Callable[..., None]) -> click.Command:
    """Gives `command` the study that the arguments CLONES, REGRESSIONS and --out name."""

    def run(clones: Path, regressions: Path, out: Path, **options: Any) -> None:
        logging.basicConfig(format="%(message)s")
        logging.getLogger("benchmarks").setLevel(logging.INFO)
        command(Study(Clones(clones, out), read_regressions(regressions)), **options)

    arguments: list[click.Parameter] = [
        click.Argument([it], type=FOLDER) for it in ("clones", "regressions")
    ]
    arguments.append(click.Option(["--out"], required=True, type=click.Path(path_type=Path)))
    arguments += getattr(command, "__click_params__", [])
    return click.Command(None, callback=run, params=arguments, help=command.__doc__)
