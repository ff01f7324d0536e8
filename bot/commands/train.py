"""`faultcast train`."""

import logging
import shutil
from pathlib import Path

from filelock import FileLock

from faultcast.bot.workspace.cache import cached_model, writable_cache
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.versions.choosing import choose_versions_of
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.scorers.registry import SCORERS
from faultcast.models.storage.folders import check_writable, write_model
from faultcast.models.storage.manifest import Manifest, Vote
from faultcast.models.training.options import TrainOptions
from faultcast.models.training.trainer import Trainer

log = logging.getLogger(__name__)


def train_repository(source: Source, out: Path | None, options: TrainOptions) -> Manifest:
    """Train a model and write it to `out`, or else to the cache, where `score` finds it."""
    with open_workspace(source) as workspace:
        repository = workspace.repository
        out = out or cached_model(repository)
        check_writable(out)
        checkpoints = writable_cache(repository) / "checkpoints"
        trainer = Trainer.prepare(options, workspace.settings.encoder, checkpoints)
        log.info(f"Mining {source.repo} up to {workspace.until[:10]}.")
        store = FactStore(repository, workspace.options)
        dataset = build_dataset(repository, workspace.until, workspace.options)
        versions = choose_versions_of(repository, dataset.changes, workspace.options)
        with FileLock(checkpoints.with_suffix(".lock")):  # two runs at once take turns
            manifest = write_model(
                out, lambda parts: trainer.train(parts, store, dataset, versions)
            )
            shutil.rmtree(checkpoints, ignore_errors=True)
    if validation := manifest.validation:
        log.info(
            f"AUC on later changes: {validation.auc:.3f}; counting added lines gets "
            f"{validation.lines_added_auc:.3f}, and the model that training started from "
            f"{validation.builtin_auc:.3f} ({validation.defective_rows} of {validation.rows:,} "
            "rows defective)."
        )
    log.info(f"The forecast that was kept: {manifest.forecast}.")
    for name, title in SCORERS.items():
        log.info(f"{title} {_describe_vote(manifest.votes.get(name))}.")
    log.info(f"Wrote the model to {out}.")
    return manifest


def _describe_vote(vote: Vote | None) -> str:
    if vote is None:
        return "gets no vote on risks: there are too few later defects to judge it by"
    given = f"a vote of {vote.weight:.2f}" if vote.weight else "no vote"
    return f"gets {given} on risks: it changed the AUC on later changes by {vote.auc_gain:+.3f}"
