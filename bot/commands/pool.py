"""`faultcast pool`: one model from many repositories."""

import logging
from collections.abc import Sequence
from pathlib import Path

from faultcast.bot.batch.jobs import Batch
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.support.arrays import write_arrays
from faultcast.models.storage.folders import BUILTIN, check_writable, write_model
from faultcast.models.storage.loading import load_model
from faultcast.models.storage.manifest import Manifest
from faultcast.models.storage.parts import RANKER_FILE
from faultcast.models.training.pooling import fit_pool
from faultcast.models.training.samples import Sample, take_sample

log = logging.getLogger(__name__)


def pool_repositories(batch: Batch, out: Path) -> None:
    """Fit and write a pooled model. A repository that fails is left out and reported."""
    check_writable(out)
    samples = batch.run(lambda source, _: sample_repository(source), out=None)
    if samples.by_name:
        write_pooled_model(list(samples.by_name.values()), out)
    samples.check()


def sample_repository(source: Source) -> Sample:
    with open_workspace(source) as workspace:
        dataset = build_dataset(workspace.repository, workspace.until, workspace.options)
        return take_sample(workspace.repository, dataset, workspace.options.scope)


def write_pooled_model(samples: Sequence[Sample], out: Path) -> Manifest:
    ranker, levels = fit_pool(samples, load_model(BUILTIN).ranker.regression_weights)

    def write_parts(parts: Path) -> Manifest:
        write_arrays(parts / RANKER_FILE, ranker.to_arrays())
        return Manifest(kind="pooled", levels=levels)

    manifest = write_model(out, write_parts)
    log.info(f"Wrote a model pooled over {len(samples)} repositories to {out}.")
    return manifest
