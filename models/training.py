"""Trains a repository's own model: both papers' models, and the ranker over them."""

import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from mining.errors import FaultcastError
from mining.git.repository import Repository
from mining.mine import History
from mining.records import Version
from mining.releases import Release, measure_releases
from models.ada4dp.config import Ada4DPConfig, Profile, plan
from models.ada4dp.training import resolve_device
from models.loading import RANKER_FILE, SNAPSHOT_FILE, SUMMARY_FILE, load_model
from models.manifest import Manifest
from models.options import TrainOptions
from models.paper_training import PaperData, paper_data, score_touches, train_papers
from models.papers import PaperModels
from models.ranker.fitting import adapt, fit_paper_weights, with_papers
from models.ranker.labels import labels_at
from models.ranker.levels import RECENT_CHANGES, Levels
from models.ranker.model import Ranker
from models.ranker.selection import WITH_PAPERS, Choice, choose, split_periods
from models.store import BUILTIN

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
        if base.local:
            raise FaultcastError(
                f"{options.start_from} is not a pooled model. Make one with `faultcast pool`."
            )
        encoder = encoder if profile == "full" else None
        return Trainer(base.ranker, device, profile, options, encoder, checkpoints)

    def train(
        self, parts: Path, repository: Repository, history: History, versions: Sequence[Version]
    ) -> Manifest:
        """Write the model's files into `parts`."""
        if self.profile == "compact":
            # Threads gain such small networks little, and on a busy machine they spin for minutes.
            torch.set_num_threads(1)
        last = len(history.changes) - 1
        _check_enough_defects(history, int(labels_at(history, last).defective.sum()))
        releases = measure_releases(repository, history, _at_least_a_few(versions, last))
        data = paper_data(history, releases, last)
        _check_enough_defects(history, MIN_DEFECTS * data.has_both_classes)
        run = _Run(self, repository, history, releases, self._budget(history))
        log.info(f"Training LDFR and Ada4DP ({self.profile}) on {len(data.blobs):,} file versions.")
        papers = run.train_papers(parts, data, "final", 1 - _TRIAL_SHARE)
        ranker, choice = run.fit_ranker(papers)
        log.info(f"The ranker that was kept: {choice.name}.")
        ranker.save(parts / RANKER_FILE)
        releases[-1].snapshot.save(parts / SNAPSHOT_FILE)
        with (parts / SUMMARY_FILE).open("wb") as file:
            history.summary.save(file)
        return Manifest(
            kind="trained",
            levels=_recent_levels(history, ranker),
            trained_until=history.changes[last].commit,
            trained_until_time=history.changes[last].time,
            profile=self.profile,
            ranker=choice.name,
            candidates=dict(choice.candidates),
            validation=choice.validation,
            loses_to_builtin=choice.loses_to_base,
        )

    def _budget(self, history: History) -> float:
        if self.options.budget is not None:
            return self.options.budget
        return 20.0 if self.profile == "full" else min(3.0, 0.2 + len(history.paths) / 5000)


@dataclass(frozen=True)
class _Run:
    trainer: Trainer
    repository: Repository
    history: History
    releases: list[Release]
    budget: float

    def train_papers(self, parts: Path, data: PaperData, name: str, share: float) -> PaperModels:
        trainer = self.trainer
        config: Ada4DPConfig = plan(
            trainer.profile,
            self.budget * share,
            trainer.device,
            trainer.encoder,
            trainer.options.seed,
        )
        blobs = self.repository.blobs
        return train_papers(parts, data, blobs, config, trainer.device, trainer.checkpoints / name)

    def fit_ranker(self, papers: PaperModels) -> tuple[Ranker, Choice]:
        history, base = self.history, self.trainer.base
        labels = labels_at(history, len(history.changes) - 1)
        rows = _SCORED_ROWS_FULL if self.trainer.profile == "full" else _SCORED_ROWS
        periods = split_periods(history, labels, rows, self.trainer.options.seed)
        scores = self._out_of_time_scores(periods.first_end, periods.later.touches)
        choice = choose(base, history, periods, scores)
        ranker = adapt(base, history.features, labels, choice.pull)
        if scores is not None and choice.name.endswith(WITH_PAPERS):
            log_odds = ranker.log_odds(history.features[periods.later.touches])
            weights = fit_paper_weights(log_odds, scores, periods.later)
            ranker = with_papers(ranker, weights, self._score(papers, labels.touches[-rows // 6 :]))
        return ranker, choice

    def _out_of_time_scores(self, known_until: int, touches: np.ndarray) -> np.ndarray | None:
        data = paper_data(self.history, self.releases, known_until)
        if not (data.has_both_classes and len(touches)):
            return None
        log.info("Training both on the early history alone, to test them on later changes.")
        with tempfile.TemporaryDirectory(prefix="faultcast-") as folder:
            return self._score(
                self.train_papers(Path(folder), data, "trial", _TRIAL_SHARE), touches
            )

    def _score(self, papers: PaperModels, touches: np.ndarray) -> np.ndarray:
        return score_touches(papers, self.history, self.releases, self.repository.blobs, touches)


def _check_enough_defects(history: History, defects: int) -> None:
    if defects < MIN_DEFECTS:
        fixes = sum(verdict.is_fix for verdict in history.verdicts)
        raise FaultcastError(
            f"Too few fixes to train on: {fixes} in {len(history.changes)} changes, and training "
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


def _recent_levels(history: History, ranker: Ranker) -> Levels:
    rows = history.rows
    starts = np.unique(np.array(history.summary.touches.change)[rows], return_index=True)[1]
    changes = np.split(rows, starts)[1:][-RECENT_CHANGES:]
    return Levels.of([ranker.risks(history.features[own]) for own in changes], ranker.overlap)
