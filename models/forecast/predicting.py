"""Applies a model to all the files of a version."""

import zlib
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from msgspec import Struct

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.arrays import from_bytes, to_bytes
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.mining.versions.file_results import FileReader, FileResults
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.models.forecast.forecaster import Forecaster, forecast_columns
from faultcast.models.scorers.interface import Scorer
from faultcast.models.scorers.registry import scorer_kind
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import Model, load_model
from faultcast.models.storage.parts import FORECASTER_FILE, StoredParts
from faultcast.syntax.languages.source import LazyTokens, SourceFile


class Prediction(Struct, frozen=True):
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
    known = FileResults(repository, cache).of(_source_reader(name, parts), version.path_of_blob)
    return np.array([float(known[blob]) for blob in version.blobs])


def source_readers(model: Model) -> list[FileReader]:
    """What `predict` will need of each file's source, so that it can be read ahead."""
    parts = model.parts_with(FORECASTER_FILE)
    names = Forecaster.from_arrays(parts.arrays(FORECASTER_FILE)).scorers
    return [_source_reader(name, parts) for name in names if scorer_kind(name).reads_source]


def _source_reader(name: str, parts: StoredParts) -> FileReader:
    key = key_for("scores", name, parts.folder.name)  # the folder is named after its digests
    return FileReader(key, partial(_score_file, name, parts.folder), seconds_per_file=0.01)


def _score_file(name: str, folder: Path, source: SourceFile) -> bytes:
    [score] = _open(name, folder).score_whole(np.zeros((1, 0)), LazyTokens([source])).tolist()
    return repr(score).encode()


@lru_cache(maxsize=2)
def _open(name: str, folder: Path) -> Scorer:
    return scorer_kind(name).open(StoredParts(folder))
