"""Adapts a pooled model to one repository: its scorers, its ranker and its forecaster."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from msgspec import Struct
from msgspec.structs import replace

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.support.arrays import Arrays, write_arrays
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.numbers import spread
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.file_histories import HORIZON, FileHistories
from faultcast.mining.versions.measuring import MeasuredVersion, measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.ranker.levels import RECENT_CHANGES, Levels
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.devices import resolve_device
from faultcast.models.scorers.interface import ChangeRows, Effort, TrainingData
from faultcast.models.scorers.registry import SCORERS, ModelScorers, scorer_kind
from faultcast.models.storage import parts as names
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import Model, load_model
from faultcast.models.storage.manifest import Manifest
from faultcast.models.training.forecasting import (
    RECENT_VERSIONS,
    adapt_forecaster,
    beats_builtin,
    has_both_classes,
    labelled_versions,
    own_data,
)
from faultcast.models.training.labels import Labels
from faultcast.models.training.options import TrainOptions
from faultcast.models.training.selection import (
    can_judge,
    changes_of,
    choose,
    fit_candidate,
    known_labels,
)
from faultcast.models.training.votes import Votes, learn_votes

log = logging.getLogger(__name__)

MIN_DEFECTS = 10
MIN_VERSIONS = 12
_SETTLED_WEIGHT = 0.5  # a change counts as clean once half of all defects would have been found
_PLACED_FILES = {"compact": 200, "full": 40}  # whose estimates stand for the repository's
_LATER_VERSIONS = 3  # with a full year of labels, on which the trial is judged
_TRIAL_SHARE = 1 / 3  # of the budget
_DEFAULT_MINUTES = 20.0
# The compact profile's minutes where no budget is given, which grow with the history.
_FEWEST_MINUTES, _MOST_MINUTES, _EDITS_PER_MINUTE = 0.15, 0.6, 50_000


class Trainer(Struct, frozen=True):
    """Trains with checked options. Bad options fail in `prepare`, before any mining is done."""

    base: Model
    effort: Effort
    has_budget: bool

    @staticmethod
    def prepare(options: TrainOptions, encoder: str | None, checkpoints: Path) -> "Trainer":
        device = resolve_device(options.device)
        profile = options.profile or ("full" if device == "cuda" else "compact")
        base = load_model(options.start_from or BUILTIN)
        if base.trained:
            raise FaultcastError(
                f"{options.start_from} is not a pooled model. Make one with `faultcast pool`."
            )
        effort = Effort(
            profile,
            options.budget or _DEFAULT_MINUTES,
            device,
            encoder if profile == "full" else None,
            options.seed,
            checkpoints,
            base.parts_with(names.FORECASTER_FILE),
        )
        return Trainer(base, effort, options.budget is not None or profile == "full")

    def train(
        self, parts: Path, store: FactStore, dataset: Dataset, chosen: Sequence[Version]
    ) -> Manifest:
        """Write the model's files into `parts`."""
        last, base = len(dataset.changes) - 1, self.base.ranker
        labels = known_labels(base, dataset, last)
        if labels.defective.sum() < MIN_DEFECTS:
            raise _too_few_fixes(dataset)
        choice = choose(base, dataset, labels)
        ranker = fit_candidate(choice.name, base, dataset, labels)
        log.info(f"The ranker that was kept: {choice.name}.")
        versions = measure_versions(store, dataset, wanted_versions(dataset, chosen))
        histories, blobs = FileHistories(dataset), store.repository.blobs
        labelled = labelled_versions(histories, versions)
        data = own_data(histories, labelled, versions[-1], blobs, _settled(base, dataset, labels))
        if not has_both_classes(data):
            raise _too_few_fixes(dataset)
        trial = self._trial(dataset, versions, labels, choice.name, blobs)
        self._fit_scorers(parts, data, len(dataset.paths), 1 - _TRIAL_SHARE if trial else 1)
        votes, forecast_wins = trial or (Votes(), False)
        if forecast_wins:
            pooled = self.base.parts_with(names.FORECASTER_FILE)
            risks = ranker.risks(dataset.features)
            forecaster = adapt_forecaster(pooled, histories, risks, labelled)
            write_arrays(parts / names.FORECASTER_FILE, forecaster.to_arrays())
        for name, arrays in {
            names.RANKER_FILE: votes.given_to(ranker).to_arrays(),
            names.SNAPSHOT_FILE: versions[-1].snapshot.to_arrays(),
            names.HISTORY_FILE: dataset.history.to_arrays(),
            names.TIMELINE_FILE: dataset.timeline.to_arrays(),
            names.PLACES_FILE: self._places(parts, versions[-1], data),
        }.items():
            write_arrays(parts / name, arrays)
        return Manifest(
            kind="trained",
            levels=_recent_levels(dataset, ranker),
            trained_until=dataset.changes[last].commit,
            trained_until_time=dataset.changes[last].time,
            profile=self.effort.profile,
            ranker=choice.name,
            candidates=dict(choice.candidates),
            validation=choice.validation,
            forecast="trained" if forecast_wins else "built-in",
            votes=dict(votes.by_scorer),
            scorers={name: scorer_kind(name).outputs for name in SCORERS},
        )

    def _trial(
        self,
        dataset: Dataset,
        versions: Sequence[MeasuredVersion],
        labels: Labels,
        candidate: str,
        blobs: BlobReader,
    ) -> tuple[Votes, bool] | None:
        """Train as if at an earlier version, and judge the result on what came after it.

        Returns the scorers' votes and whether the trained forecast won, or None if the history is
        too short for a trial.
        """
        histories, base = FileHistories(dataset), self.base.ranker
        old_enough = [version for version in versions if histories.has_a_full_year(version)]
        if len(old_enough) <= _LATER_VERSIONS:
            return None
        cut, times = old_enough[-_LATER_VERSIONS], histories.times
        earlier = [each for each in versions if times[each.change] + HORIZON <= times[cut.change]]
        later = labels.where(changes_of(dataset, labels) > cut.change)
        if not (earlier and can_judge(later)):
            return None
        known = known_labels(base, dataset, cut.change)
        data = own_data(histories, earlier, cut, blobs, _settled(base, dataset, known))
        if not has_both_classes(data):
            return None
        ranker = fit_candidate(candidate, base, dataset, known)
        checkpoints = self.effort.checkpoints and self.effort.checkpoints / "trial"
        with tempfile.TemporaryDirectory(prefix="faultcast-") as folder:
            trainer = replace(self, effort=replace(self.effort, checkpoints=checkpoints))
            trainer._fit_scorers(Path(folder), data, len(dataset.paths), _TRIAL_SHARE)
            parts = names.StoredParts(Path(folder))
            votes = learn_votes(ranker, ModelScorers(SCORERS, parts), dataset, later, cut, blobs)
            return votes, beats_builtin(
                parts, ranker, dataset, earlier, old_enough[-_LATER_VERSIONS:], blobs
            )

    def _fit_scorers(self, parts: Path, data: TrainingData, edits: int, share: float) -> None:
        """Fit every scorer, with this share of the budget."""
        by_size = min(_MOST_MINUTES, _FEWEST_MINUTES + edits / _EDITS_PER_MINUTE)
        minutes = self.effort.minutes if self.has_budget else by_size
        effort = replace(self.effort, minutes=share * minutes)
        log.info(
            f"Adapting LDFR and Ada4DP ({effort.profile}) on {len(data.tokens):,} labelled files."
        )
        threads = torch.get_num_threads()
        # Threads gain small networks little, and on a busy machine they spin for minutes.
        torch.set_num_threads(1 if effort.profile == "compact" else threads)
        try:
            for name in SCORERS:
                scorer_kind(name).fit(parts, data, effort)
        finally:
            torch.set_num_threads(threads)

    def _places(self, parts: Path, latest: MeasuredVersion, data: TrainingData) -> Arrays:
        rows = spread(len(latest.paths), _PLACED_FILES[self.effort.profile])
        tokens = [data.unlabelled[row] for row in rows.tolist()]
        stored = names.StoredParts(parts)
        scorers = {name: scorer_kind(name).open(stored) for name in SCORERS}
        return {
            name: np.sort(scorer.score_whole(latest.metrics[rows], tokens))
            for name, scorer in scorers.items()
        }


def _settled(base: Ranker, dataset: Dataset, labels: Labels) -> ChangeRows:
    """The edits that are defective, or old enough to count as clean."""
    settled = labels.where(labels.weights >= _SETTLED_WEIGHT)
    return ChangeRows(base.features, dataset.features[settled.edits], settled.defective)


def wanted_versions(dataset: Dataset, versions: Sequence[Version]) -> list[Version]:
    """The versions to train on: the latest, plus evenly spaced ones in a young history."""
    times = dataset.history.changes.time
    old_enough = [version for version in versions if times[-1] - times[version.change] >= HORIZON]
    if len(old_enough) >= MIN_VERSIONS:
        return [*old_enough[-RECENT_VERSIONS:], versions[-1]]
    line = [at for at, change in enumerate(dataset.changes) if not change.depth]
    spaced = [line[at] for at in np.linspace(0, len(line) - 1, MIN_VERSIONS + 1).astype(int)[1:]]
    by_change = {change: Version(f"change-{change}", change) for change in spaced}
    by_change |= {version.change: version for version in versions}
    return [by_change[change] for change in sorted(by_change)]


def _too_few_fixes(dataset: Dataset) -> FaultcastError:
    fixes = sum(verdict.is_fix for verdict in dataset.verdicts)
    return FaultcastError(
        f"Too few fixes to train on: {fixes} in {len(dataset.changes)} changes, and training "
        f"needs {MIN_DEFECTS} changed files that a later fix blames, in released code. Name "
        "more with --issues or --fixes, or run `faultcast score`, which needs no training."
    )


def _recent_levels(dataset: Dataset, ranker: Ranker) -> Levels:
    rows = dataset.reviewable
    starts = np.unique(np.array(dataset.history.edits.change)[rows], return_index=True)[1]
    tables = [dataset.features[edits] for edits in np.split(rows, starts)[1:][-RECENT_CHANGES:]]
    return Levels.of([ranker.change_risk(table, ranker.risks(table)) for table in tables])
