"""Fits the scorers and the forecaster on versions from many repositories."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.lines.edits import source_file
from faultcast.mining.support.numbers import spread
from faultcast.mining.versions.choosing import choose_versions_of
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.mining.versions.measuring import MeasuredVersion, measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.forecast.forecaster import Forecaster, forecast_columns
from faultcast.models.scorers.interface import Effort, TrainingData
from faultcast.models.scorers.registry import SCORERS, scorer_kind
from faultcast.models.storage.parts import StoredParts
from faultcast.models.training.fitting import fit_blend
from faultcast.syntax.languages.source import Tokens

_VERSIONS, _FILES = 6, 300  # from each repository, and from each of those versions
_BOOSTING = {
    "num_iterations": 300,
    "learning_rate": 0.04,
    "num_leaves": 8,
    "min_data_in_leaf": 100,
    "lambda_l2": 20,
    "feature_fraction_bynode": 0.3,
}


class VersionSample(Struct, frozen=True):
    """Some files of one version, and whether a fix touched each within a year."""

    version: MeasuredVersion
    rows: np.ndarray
    tokens: list[Tokens]
    fixed: np.ndarray

    @property
    def metrics(self) -> np.ndarray:
        return self.version.metrics[self.rows]


def sample_versions(store: FactStore, dataset: Dataset) -> list[VersionSample]:
    histories, blobs = FileHistories(dataset), store.repository.blobs
    versions = choose_versions_of(store.repository, dataset.changes, store.options)
    old_enough = [version for version in versions[2:] if histories.has_a_full_year(version)]
    samples = []
    for version in measure_versions(
        store, dataset, [old_enough[at] for at in spread(len(old_enough), _VERSIONS)]
    ):
        rows = np.random.default_rng(version.change).permutation(len(version.paths))[:_FILES]
        tokens = [source_file(blobs, version.paths[at], version.blobs[at]).tokens() for at in rows]
        fixed = histories.fixed_within_a_year(version)[rows]
        samples.append(VersionSample(replace(version, structure=b""), rows, tokens, fixed))
    return samples


def fit_scorers(
    parts: Path, repositories: Sequence[Sequence[VersionSample]], effort: Effort
) -> list[dict[str, np.ndarray]]:
    """Write the scorers, and return their estimates for each version.

    A model flatters the rows that it learned from, so each half of the pool is scored by one that
    learned from the other half.
    """
    samples = [sample for own in repositories for sample in own]
    halves = np.array([at % 2 for at, own in enumerate(repositories) for _ in own])
    scores: list[dict[str, np.ndarray]] = [{} for _ in samples]
    for name in SCORERS:
        kind = scorer_kind(name)
        kind.fit(parts, _as_data(samples), effort)
        for half in (0, 1):
            with tempfile.TemporaryDirectory() as folder:
                others = _as_data([samples[at] for at in np.flatnonzero(halves != half)])
                kind.fit(Path(folder), others, replace(effort, minutes=effort.minutes / 2))
                scorer = kind.open(StoredParts(Path(folder)))
                for at in np.flatnonzero(halves == half):
                    scores[at][name] = scorer.score_whole(samples[at].metrics, samples[at].tokens)
    return scores


def fit_forecaster(
    tables: Sequence[np.ndarray], scores: Sequence[dict[str, np.ndarray]], fixed: np.ndarray
) -> Forecaster:
    columns = list(map(forecast_columns, tables, scores))
    rows = np.concatenate([np.column_stack(list(own.values())) for own in columns])
    return Forecaster(
        tuple(columns[0]),
        *fit_blend(rows, fixed, np.ones(len(rows)), np.zeros(len(rows), int), _BOOSTING),
    )


def _as_data(samples: Sequence[VersionSample]) -> TrainingData:
    tokens = [each for sample in samples for each in sample.tokens]
    metrics = np.concatenate([sample.metrics for sample in samples])
    fixed = np.concatenate([sample.fixed for sample in samples])
    order = np.random.default_rng(0).permutation(len(tokens))  # the last rows validate
    return TrainingData(metrics[order], [tokens[at] for at in order], fixed[order])
