"""Fits a whole pooled model: the ranker, the scorers and the forecaster."""

import shutil
from pathlib import Path

import numpy as np
import torch
from msgspec import Struct

from benchmarks.builtin.breaking import fit_regression_weights, take_pairs
from benchmarks.builtin.forecast import fit_forecaster, fit_scorers
from benchmarks.builtin.samples import POOL, Clones, keep
from benchmarks.regressions.data import Regression
from faultcast.mining.support.arrays import write_arrays
from faultcast.mining.support.output import staged
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.models.forecast.forecaster import Forecaster
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.interface import Effort
from faultcast.models.storage.folders import write_model
from faultcast.models.storage.manifest import Manifest
from faultcast.models.storage.parts import FORECASTER_FILE, RANKER_FILE
from faultcast.models.training.pooling import fit_pool

_EFFORT = Effort("compact", 2.0, "cpu")


class Fit(Struct, frozen=True):
    """The steps of one model. Each is kept in `out`, so a run that was stopped can go on."""

    clones: Clones
    regressions: dict[str, list[Regression]]

    @property
    def out(self) -> Path:
        return self.clones.out / "whole"

    @property
    def names(self) -> list[str]:
        """The pool, and then the other repositories that have a confirmed regression."""
        others = sorted(
            self.regressions.keys() - set(POOL), key=lambda it: (-len(self.regressions[it]), it)
        )
        return [*POOL, *(name for name in others if (self.clones.folder / name).exists())]

    def ranker(self) -> tuple[Ranker, Levels]:
        def fit() -> tuple[Ranker, Levels]:
            samples, pairs = [], []
            for name in self.names:
                samples.append((mined := self.clones.mined(name)).sample)
                pairs.append(take_pairs(mined.dataset, self.regressions.get(name, [])))
            return fit_pool(samples, fit_regression_weights(pairs))

        return keep(self.out / "ranker.pickle", fit)

    def scores(self) -> list[dict[str, np.ndarray]]:
        """The scorers' estimates for the sampled versions. Their files go to `out/scorers`."""

        def fit() -> list[dict[str, np.ndarray]]:
            torch.set_num_threads(1)
            with staged(self.out / "scorers") as stage:
                return fit_scorers(stage, list(map(self.clones.versions, POOL)), _EFFORT)

        return keep(self.out / "scores.pickle", fit)

    def forecaster(self) -> Forecaster:
        tables, fixed = keep(self.out / "outlooks.pickle", self._outlooks)
        return fit_forecaster(tables, self.scores(), fixed)

    def write(self, folder: Path) -> None:
        (ranker, levels), forecaster = self.ranker(), self.forecaster()

        def write_parts(parts: Path) -> Manifest:
            shutil.copytree(self.out / "scorers", parts, dirs_exist_ok=True)
            write_arrays(parts / RANKER_FILE, ranker.to_arrays())
            write_arrays(parts / FORECASTER_FILE, forecaster.to_arrays())
            return Manifest(kind="builtin", levels=levels)

        write_model(folder, write_parts)
        (folder / ".lock").unlink(missing_ok=True)

    def _outlooks(self) -> tuple[list[np.ndarray], np.ndarray]:
        tables, fixed, ranker = [], [], self.ranker()[0]
        for name in POOL:
            dataset = self.clones.mined(name).dataset
            histories, risks = FileHistories(dataset), ranker.risks(dataset.features)
            for own in self.clones.versions(name):
                tables.append(histories.table(own.version, risks)[own.rows])
                fixed.append(own.fixed)
        return tables, np.concatenate(fixed)
