"""Applies a model to all the files of a version."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

import numpy as np

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.lines.edits import source_file
from faultcast.mining.support.arrays import from_bytes, pack_texts, to_bytes, unpack_texts
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.support.progress import progress
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.models.forecast.forecaster import Forecaster, forecast_columns
from faultcast.models.scorers.interface import Scorer
from faultcast.models.scorers.registry import scorer_kind
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import Model, load_model
from faultcast.models.storage.parts import FORECASTER_FILE, StoredParts
from faultcast.syntax.languages.source import LazyTokens

_FILES_PER_TASK = 100
_SECONDS_PER_FILE = 0.01
_MAX_REMEMBERED = 100_000  # files' scores


@dataclass(frozen=True)
class Prediction:
    columns: dict[str, np.ndarray]  # what the forecaster saw
    scores: dict[str, np.ndarray]  # by scorer
    risks: np.ndarray


def predict(
    model: Model, repository: Repository, dataset: Dataset, version: MeasuredVersion, cache: Cache
) -> Prediction:
    parts = model.parts_with(FORECASTER_FILE)
    forecaster = Forecaster.from_arrays(parts.arrays(FORECASTER_FILE))
    scores = {
        name: score_version(name, parts, repository, version, cache) for name in forecaster.scorers
    }
    # The built-in forecast was kept as a whole, so it also uses the built-in ranker.
    ranking = load_model(BUILTIN) if model.manifest.forecast == "built-in" else model
    histories = FileHistories(dataset).table(version, _edit_risks(ranking, dataset.features, cache))
    columns = forecast_columns(histories, scores)
    return Prediction(columns, scores, forecaster.risks(columns))


def _edit_risks(model: Model, features: np.ndarray, cache: Cache) -> np.ndarray:
    """The risk of every edit. Those of an earlier run serve while the history starts the same."""
    key, known = key_for("edit-risks", model.manifest.digests), np.zeros(0)
    features = np.ascontiguousarray(features)
    if content := cache.get(key):
        stored = from_bytes(content)
        if zlib.crc32(features[: len(stored["risks"])].data) == stored["checksum"]:
            known = stored["risks"]
    if len(known) < len(features):
        known = np.concatenate([known, model.ranker.risks(features[len(known) :])])
        cache.put(key, to_bytes({"risks": known, "checksum": np.array(zlib.crc32(features.data))}))
    return known


def score_version(
    name: str, parts: StoredParts, repository: Repository, version: MeasuredVersion, cache: Cache
) -> np.ndarray:
    """One scorer's estimate for each file. Source is read once for each blob, on all cores."""
    if not scorer_kind(name).reads_source:
        return scorer_kind(name).open(parts).score_whole(version.metrics, [])
    key = key_for("scores", name, parts.folder.name)  # the folder is named after its digests
    known: dict[str, float] = {}
    if content := cache.get(key):
        stored = from_bytes(content)
        known = dict(zip(unpack_texts(stored["blobs"]), stored["scores"].tolist(), strict=True))
    paths = dict(zip(version.blobs, version.paths, strict=True))
    missing = [(blob, path) for blob, path in paths.items() if blob not in known]
    if missing:
        batches = (
            missing[at : at + _FILES_PER_TASK] for at in range(0, len(missing), _FILES_PER_TASK)
        )
        tasks = [
            partial(_score_files, name, parts.folder, repository.git_dir, batch)
            for batch in batches
        ]
        with fan_out(tasks, len(missing) * _SECONDS_PER_FILE) as results:
            scores = chain.from_iterable(progress(results, "Reading files", len(tasks)))
            known.update(zip((blob for blob, _ in missing), scores, strict=True))
        kept = dict(list(known.items())[-_MAX_REMEMBERED:])
        arrays = {"blobs": pack_texts(list(kept)), "scores": np.array(list(kept.values()))}
        cache.put(key, to_bytes(arrays))
    return np.array([known[blob] for blob in version.blobs])


def _score_files(
    name: str, folder: Path, git_dir: Path, files: Sequence[tuple[str, str]]
) -> list[float]:
    with open_repository(git_dir) as repository:
        tokens = LazyTokens([source_file(repository.blobs, path, blob) for blob, path in files])
        return list(_open(name, folder).score_whole(np.zeros((len(files), 0)), tokens).tolist())


@lru_cache(maxsize=2)
def _open(name: str, folder: Path) -> Scorer:
    return scorer_kind(name).open(StoredParts(folder))
