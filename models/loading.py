"""Opens a model folder for scoring."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mining.errors import FaultcastError
from mining.summary import Summary
from models.manifest import Manifest
from models.ranker.model import Ranker
from models.store import ModelError, damaged, read_manifest

if TYPE_CHECKING:
    from mining.metrics.structure import Snapshot
    from models.papers import PaperModels

RANKER_FILE = "ranker.npz"
SUMMARY_FILE = "summary.npz"
SNAPSHOT_FILE = "snapshot.npz"
_UNREADABLE = (OSError, EOFError, ValueError, LookupError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Local:
    """What only a model trained on the repository has."""

    papers: "PaperModels"
    snapshot: "Snapshot"
    snapshot_paths: list[str | None]  # by file number


@dataclass(frozen=True)
class Model:
    """Scoring carries `summary` forward, so open the model afresh for each pull request."""

    manifest: Manifest
    ranker: Ranker
    summary: Summary
    local: Local | None = None


def load_model(folder: Path) -> Model:
    try:
        return _load(folder)
    except ModelError:
        return _load(folder)  # a training run may have replaced the model while it was read


def _load(folder: Path) -> Model:
    manifest = read_manifest(folder)
    parts = folder / manifest.parts
    try:
        ranker = Ranker.load(parts / RANKER_FILE)
        if manifest.kind != "trained":
            return Model(manifest, ranker, Summary())
        # The built-in model needs neither onnxruntime nor the metrics.
        from mining.metrics.structure import Snapshot
        from models.papers import PaperModels

        with (parts / SUMMARY_FILE).open("rb") as file:
            summary = Summary.load(file)
        paths = [file.path if file.exists else None for file in summary.files]
        local = Local(PaperModels(parts), Snapshot.load(parts / SNAPSHOT_FILE), paths)
    except FaultcastError as error:
        raise ModelError(str(error)) from error
    except _UNREADABLE as error:
        raise damaged(folder, str(error)) from error
    return Model(manifest, ranker, summary, local)
