"""The pool's repositories, and the work on them that a second run does not repeat."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from faultcast.bot.commands.backtest import SUMMARY_FILE, backtest_repository
from faultcast.bot.commands.pool import sample_repository, write_pooled_model
from faultcast.bot.workspace.opening import Source
from faultcast.mining.support.output import staged
from faultcast.models.backtest.summary import BacktestSummary
from faultcast.models.storage.folders import MANIFEST_FILE
from faultcast.models.training.options import TrainOptions
from faultcast.models.training.pooling import Sample

log = logging.getLogger(__name__)

DESIGN = (
    *("jhy+jsoup", "google+gson", "netty+netty"),
    *("apache+commons-lang", "apache+zookeeper", "apache+kafka"),
)
HELD_OUT = ("mockito+mockito", "apache+commons-compress", "apache+activemq")
NINE = DESIGN + HELD_OUT
POOL = (
    *NINE,
    *("mybatis+mybatis-3", "AsyncHttpClient+async-http-client", "ReactiveX+RxJava"),
    *("google+guice", "apache+commons-math", "apache+maven"),
)


@dataclass(frozen=True)
class Workspace:
    repositories: Path
    out: Path

    def samples(self, names: Sequence[str]) -> list[Sample]:
        return [self._sample(name) for name in names]

    def left_out(self, name: str) -> Path:
        folder = self.out / name / "left-out"
        if not (folder / MANIFEST_FILE).exists():
            write_pooled_model(self.samples([other for other in POOL if other != name]), folder)
        return folder

    def trained(self, name: str) -> Path:
        return self.out / name / "trained"

    def backtest(self, name: str, budget: float | None) -> BacktestSummary:
        out = self.out / name / "backtest"
        if (out / SUMMARY_FILE).exists():
            return BacktestSummary.model_validate_json((out / SUMMARY_FILE).read_bytes())
        options = TrainOptions(budget=budget, start_from=self.left_out(name))
        source = Source(self.repositories / name)
        return backtest_repository(source, out, options, keep_model=self.trained(name))

    def _sample(self, name: str) -> Sample:
        path = self.out / "samples" / f"{name}.npz"
        if not path.exists():
            log.info(f"Sampling {name}.")
            arrays = dict(vars(sample_repository(Source(self.repositories / name))))
            lines = arrays.pop("lines")
            parts = {part: getattr(lines, part) for part in ("data", "indices", "indptr", "shape")}
            with staged(path.parent) as stage:
                np.savez(stage / path.name, **arrays, **parts)
        with np.load(path) as stored:
            arrays = dict(stored)
        *cells, shape = map(arrays.pop, ("data", "indices", "indptr", "shape"))
        return Sample(lines=csr_array(tuple(cells), tuple(shape)), **arrays)
