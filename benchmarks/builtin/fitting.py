"""Fits a whole pooled model: the ranker, the order of checks, the scorers and the forecaster."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.builtin.checks import fit_check_order
from benchmarks.builtin.forecast import fit_forecaster, fit_scorers
from benchmarks.builtin.samples import Clones
from faultcast.mining.support.arrays import write_arrays
from faultcast.mining.versions.outlook import Outlook
from faultcast.models.scorers.interface import Effort
from faultcast.models.storage.folders import write_model
from faultcast.models.storage.manifest import Kind, Manifest
from faultcast.models.storage.parts import CHECKS_FILE, FORECASTER_FILE, RANKER_FILE
from faultcast.models.training.pooling import fit_pool

log = logging.getLogger(__name__)


def fit_model(clones: Clones, names: Sequence[str], out: Path, kind: Kind, minutes: float) -> None:
    """`minutes` is Ada4DP's budget."""
    log.info(f"Fitting {out} on {len(names)} repositories.")
    pool = [clones.mined(name) for name in names]
    ranker, levels = fit_pool([it.sample for it in pool])
    order = fit_check_order([it.checks for it in pool if it.checks])
    tables = []
    for it in pool:
        outlook, risks = Outlook(it.dataset), ranker.risks(it.dataset.features)
        tables += [outlook.table(own.version, risks)[own.rows] for own in it.versions]
    fixed = np.concatenate([own.fixed for it in pool for own in it.versions])

    def write_parts(parts: Path) -> Manifest:
        scores = fit_scorers(parts, [it.versions for it in pool], Effort("compact", minutes, "cpu"))
        write_arrays(parts / RANKER_FILE, ranker.to_arrays())
        write_arrays(parts / CHECKS_FILE, order.to_arrays())
        write_arrays(parts / FORECASTER_FILE, fit_forecaster(tables, scores, fixed).to_arrays())
        return Manifest(kind=kind, levels=levels)

    write_model(out, write_parts)
    (out / ".lock").unlink(missing_ok=True)
