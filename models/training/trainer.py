"""Trains a repository's own model: the scorers, and the ranker over them."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.arrays import write_arrays
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.measuring import MeasuredVersion, measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.ranker.levels import RECENT_CHANGES, Levels
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.ada4dp.training import resolve_device
from faultcast.models.scorers.interface import Effort, Profile, TrainingData
from faultcast.models.scorers.registry import Panel, Scores
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.storage.manifest import Manifest
from faultcast.models.storage.parts import HISTORY_FILE, RANKER_FILE, SNAPSHOT_FILE
from faultcast.models.training.fitting import adapt, fit_scorer_weights, with_scorers
from faultcast.models.training.labels import labels_at
from faultcast.models.training.options import TrainOptions
from faultcast.models.training.scorers import score_edits, train_panel, training_data
from faultcast.models.training.selection import Choice, choose, split_periods

log = logging.getLogger(__name__)

MIN_DEFECTS = 10
MIN_VERSIONS = 12
_TRIAL_SHARE = 0.4  # of the budget, for the models that give the ranker out-of-time scores
_SCORED_ROWS = 3000  # past changes that those models score; fewer with a large encoder
_SCORED_ROWS_FULL = 150


@dataclass(frozen=True)
class Trainer:
    """The settled options. Making one fails on bad ones before any mining is done."""

    base: Ranker
    device: str
    profile: Profile
    options: TrainOptions
    encoder: str | None
    checkpoints: Path

    @staticmethod
    def prepare(options: TrainOptions, encoder: str | None, checkpoints: Path) -> "Trainer":
        device = resolve_device(options.device)
        profile = options.profile or ("full" if device == "cuda" else "compact")
        base = load_model(options.start_from or BUILTIN)
        if base.trained:
            raise FaultcastError(
                f"{options.start_from} is not a pooled model. Make one with `faultcast pool`."
            )
        encoder = encoder if profile == "full" else None
        return Trainer(base.ranker, device, profile, options, encoder, checkpoints)

    def train(
        self, parts: Path, store: FactStore, dataset: Dataset, versions: Sequence[Version]
    ) -> Manifest:
        """Write the model's files into `parts`."""
        threads = torch.get_num_threads()
        # Threads gain small networks little, and on a busy machine they spin for minutes.
        torch.set_num_threads(1 if self.profile == "compact" else threads)
        try:
            return self._train(parts, store, dataset, versions)
        finally:
            torch.set_num_threads(threads)

    def _train(
        self, parts: Path, store: FactStore, dataset: Dataset, chosen: Sequence[Version]
    ) -> Manifest:
        repository = store.repository
        last = len(dataset.changes) - 1
        _check_enough_defects(dataset, int(labels_at(dataset, last).defective.sum()))
        versions = measure_versions(store, dataset, _at_least_a_few(chosen, last))
        data = training_data(dataset, versions, repository.blobs, last)
        _check_enough_defects(dataset, MIN_DEFECTS * data.has_both_classes)
        run = _Run(self, repository, dataset, versions, self._budget(dataset))
        log.info(
            f"Training LDFR and Ada4DP ({self.profile}) on {len(data.sources):,} file versions."
        )
        panel = run.train_panel(parts, data, "final", 1 - _TRIAL_SHARE)
        ranker, choice = run.fit_ranker(panel)
        log.info(f"The ranker that was kept: {choice.name}.")
        write_arrays(parts / RANKER_FILE, ranker.to_arrays())
        write_arrays(parts / SNAPSHOT_FILE, versions[-1].snapshot.to_arrays())
        write_arrays(parts / HISTORY_FILE, dataset.history.to_arrays())
        return Manifest(
            kind="trained",
            levels=_recent_levels(dataset, ranker),
            trained_until=dataset.changes[last].commit,
            trained_until_time=dataset.changes[last].time,
            profile=self.profile,
            ranker=choice.name,
            candidates=dict(choice.candidates),
            validation=choice.validation,
            loses_to_builtin=choice.loses_to_base,
            scorers=panel.outputs,
        )

    def _budget(self, dataset: Dataset) -> float:
        if self.options.budget is not None:
            return self.options.budget
        return 20.0 if self.profile == "full" else min(3.0, 0.2 + len(dataset.paths) / 5000)


@dataclass(frozen=True)
class _Run:
    trainer: Trainer
    repository: Repository
    dataset: Dataset
    versions: list[MeasuredVersion]
    budget: float

    def train_panel(self, parts: Path, data: TrainingData, name: str, share: float) -> Panel:
        trainer = self.trainer
        effort = Effort(
            trainer.profile,
            self.budget * share,
            trainer.device,
            trainer.encoder,
            trainer.options.seed,
            trainer.checkpoints / name,
        )
        return train_panel(parts, data, effort)

    def fit_ranker(self, panel: Panel) -> tuple[Ranker, Choice]:
        dataset, base = self.dataset, self.trainer.base
        labels = labels_at(dataset, len(dataset.changes) - 1)
        rows = _SCORED_ROWS_FULL if self.trainer.profile == "full" else _SCORED_ROWS
        periods = split_periods(dataset, labels, rows, self.trainer.options.seed)
        scores = self._out_of_time_scores(periods.first_end, periods.later.edits)
        choice = choose(base, dataset, periods, scores)
        ranker = adapt(base, dataset.features, labels, choice.pull)
        if scores is not None and choice.uses_scorers:
            log_odds = ranker.log_odds(dataset.features[periods.later.edits])
            weights = fit_scorer_weights(log_odds, scores, periods.later)
            ranker = with_scorers(ranker, weights, self._score(panel, labels.edits[-rows // 6 :]))
        return ranker, choice

    def _out_of_time_scores(self, known_until: int, edits: np.ndarray) -> Scores | None:
        data = training_data(self.dataset, self.versions, self.repository.blobs, known_until)
        if not (data.has_both_classes and len(edits)):
            return None
        log.info("Training both on the early history alone, to test them on later changes.")
        with tempfile.TemporaryDirectory(prefix="faultcast-") as folder:
            return self._score(self.train_panel(Path(folder), data, "trial", _TRIAL_SHARE), edits)

    def _score(self, panel: Panel, edits: np.ndarray) -> Scores:
        return score_edits(panel, self.dataset, self.versions, self.repository.blobs, edits)


def _check_enough_defects(dataset: Dataset, defects: int) -> None:
    if defects < MIN_DEFECTS:
        fixes = sum(verdict.is_fix for verdict in dataset.verdicts)
        raise FaultcastError(
            f"Too few fixes to train on: {fixes} in {len(dataset.changes)} changes, and training "
            f"needs {MIN_DEFECTS} changed files that a later fix blames, in released code. Name "
            "more with --issues or --fixes, or run `faultcast score`, which needs no training."
        )


def _at_least_a_few(versions: Sequence[Version], last_change: int) -> list[Version]:
    """A young history has too few versions to learn from, so it gets evenly spaced ones too."""
    if len(versions) >= MIN_VERSIONS:
        return list(versions)
    spaced = np.linspace(0, last_change, MIN_VERSIONS + 1).astype(int)[1:].tolist()
    by_change = {change: Version(f"change-{change}", change) for change in spaced}
    by_change |= {version.change: version for version in versions}
    return [by_change[change] for change in sorted(by_change)]


def _recent_levels(dataset: Dataset, ranker: Ranker) -> Levels:
    rows = dataset.reviewable
    starts = np.unique(np.array(dataset.history.edits.change)[rows], return_index=True)[1]
    changes = np.split(rows, starts)[1:][-RECENT_CHANGES:]
    return Levels.of([ranker.risks(dataset.features[own]) for own in changes], ranker.overlap)
