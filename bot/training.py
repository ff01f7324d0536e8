"""`faultcast train`."""

import logging
import shutil
from pathlib import Path

from filelock import FileLock

from bot.cache import cached_model, writable_cache
from bot.sources import Source, open_source
from mining.mine import choose_versions_of, read_history
from models.manifest import Manifest
from models.options import TrainOptions
from models.store import check_writable, write_model
from models.training import Trainer

log = logging.getLogger(__name__)


def train_repository(source: Source, out: Path | None, options: TrainOptions) -> Manifest:
    """Without `out`, the model goes to the user's cache, where `score` finds it."""
    with open_source(source) as opened:
        repository = opened.repository
        out = out or cached_model(repository)
        check_writable(out)
        checkpoints = writable_cache(repository) / "checkpoints"
        trainer = Trainer.prepare(options, opened.settings.encoder, checkpoints)
        log.info(f"Mining {source.repo} up to {opened.until[:10]}.")
        history = read_history(repository, opened.until, opened.options, parse_ahead=True)
        versions = choose_versions_of(repository, history.changes, opened.options)
        with FileLock(checkpoints.with_suffix(".lock")):  # two runs at once take turns
            manifest = write_model(
                out, lambda parts: trainer.train(parts, repository, history, versions)
            )
            shutil.rmtree(checkpoints, ignore_errors=True)
    if found := manifest.validation:
        log.info(
            f"AUC on later changes: {found.auc:.3f}; counting added lines gets "
            f"{found.lines_added_auc:.3f} "
            f"({found.defective_rows} of {found.rows:,} rows defective)."
        )
    log.info(f"Wrote the model to {out}.")
    return manifest
