"""`faultcast pool`: one model from many repositories."""

import logging
from collections.abc import Sequence
from pathlib import Path

from bot.batch import Batch
from bot.sources import Source, open_source
from mining.mine import read_history
from models.loading import RANKER_FILE
from models.manifest import Kind, Manifest
from models.ranker.pooling import Sample, fit_pool, take_sample
from models.store import check_writable, write_model

log = logging.getLogger(__name__)


def pool_repositories(batch: Batch, out: Path) -> None:
    """Repositories that fail are left out of the model, and reported once it is written."""
    check_writable(out)
    samples = batch.run(lambda source, _: sample_repository(source), out=None)
    if samples.by_name:
        write_pooled_model(list(samples.by_name.values()), out)
    samples.check()


def sample_repository(source: Source) -> Sample:
    with open_source(source) as opened:
        history = read_history(opened.repository, opened.until, opened.options)
        return take_sample(history, opened.repository.blobs)


def write_pooled_model(samples: Sequence[Sample], out: Path, kind: Kind = "pooled") -> Manifest:
    ranker, levels = fit_pool(samples)

    def write_parts(parts: Path) -> Manifest:
        ranker.save(parts / RANKER_FILE)
        return Manifest(kind=kind, levels=levels)

    manifest = write_model(out, write_parts)
    log.info(f"Wrote a model pooled over {len(samples)} repositories to {out}.")
    return manifest
