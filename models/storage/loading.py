"""Opens a model folder for scoring."""

import zipfile
import zlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from faultcast.mining.history.state import History
from faultcast.mining.support.arrays import Arrays, StoredArrays
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.timeline.timeline import Timeline
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.registry import SCORERS, ModelScorers
from faultcast.models.storage.folders import BUILTIN, ModelError, damaged, read_manifest
from faultcast.models.storage.manifest import Manifest
from faultcast.models.storage.migrations import migrate
from faultcast.models.storage.parts import (
    HISTORY_FILE,
    PLACES_FILE,
    RANKER_FILE,
    SNAPSHOT_FILE,
    TIMELINE_FILE,
    StoredParts,
)

if TYPE_CHECKING:
    from faultcast.mining.versions.metrics.structure import Snapshot

_UNREADABLE = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    zipfile.BadZipFile,
    zlib.error,
)


class TrainedParts(Struct, frozen=True, dict=True):
    """What only a model trained on the repository has."""

    scorers: ModelScorers
    snapshot: "Snapshot"  # the version at the model's last commit
    history: StoredArrays  # the history's state there
    timeline: StoredArrays | None
    places: Arrays  # for each scorer, quantiles of its estimates for that version's files

    @cached_property
    def snapshot_paths(self) -> frozenset[str]:
        return frozenset(self.snapshot.paths)

    @cached_property
    def labels(self) -> dict[str, bool]:
        """Whether each change that the model was trained on is a fix, by commit."""
        return History.labels_in(self.history)

    def check_fits(self, timeline: Timeline) -> None:
        """Refuse another repository. After a force-push, the commits differ but not the files."""
        shared_paths = self.snapshot_paths.intersection(timeline.paths)
        shares_files = 2 * len(shared_paths) >= len(self.snapshot_paths)
        if timeline.commits[0] not in self.labels and not shares_files:
            raise ModelError(
                "The model was trained on another repository: it shares no history and few "
                "files with this one. Name this repository's model, or train again."
            )


class Model(Struct, frozen=True):
    """An open model. Scoring never alters it, so it serves any number of changes."""

    manifest: Manifest
    ranker: Ranker
    parts: StoredParts
    trained: TrainedParts | None = None

    def changes_since_training(self, commits: Sequence[str]) -> int | None:
        """How many changes came after the last one that a trained model knows."""
        if self.trained is None:
            return None
        known, newest_first = self.trained.labels, enumerate(reversed(commits))
        return next((at for at, commit in newest_first if commit in known), len(commits))

    def parts_with(self, name: str) -> StoredParts:
        """The model's own files if they include this one, and else the built-in model's."""
        return self.parts if name in self.manifest.digests else builtin_parts()


@cache
def builtin_parts() -> StoredParts:
    manifest = read_manifest(BUILTIN)
    parts = StoredParts(BUILTIN / manifest.parts)
    migrate(manifest, parts)
    return parts


def load_model(folder: Path) -> Model:
    try:
        return _load(folder)
    except ModelError:
        return _load(folder)  # a training run may have replaced the model while it was read


def _load(folder: Path) -> Model:
    stored = read_manifest(folder)
    parts = StoredParts(folder / stored.parts)
    try:
        manifest = migrate(stored, parts)
        ranker = Ranker.from_arrays(parts.arrays(RANKER_FILE))
        if not ranker.knows_every_edit:
            ranker = replace(
                ranker, fallback=Ranker.from_arrays(builtin_parts().arrays(RANKER_FILE))
            )
        return Model(manifest, ranker, parts, _trained(manifest, parts))
    except FaultcastError as error:
        raise ModelError(str(error)) from error
    except _UNREADABLE as error:
        raise damaged(folder, str(error)) from error


def _trained(manifest: Manifest, parts: StoredParts) -> TrainedParts | None:
    if manifest.kind != "trained":
        return None
    from faultcast.mining.versions.metrics.structure import Snapshot

    if unknown := manifest.scorers.keys() - SCORERS.keys():
        raise ValueError(f"it uses the unknown scorer {min(unknown)}")
    snapshot = Snapshot.from_arrays(parts.arrays(SNAPSHOT_FILE))
    history = parts.lazy_arrays(HISTORY_FILE)
    timeline = parts.lazy_arrays(TIMELINE_FILE) if TIMELINE_FILE in manifest.digests else None
    places = parts.arrays(PLACES_FILE) if PLACES_FILE in manifest.digests else {}
    return TrainedParts(ModelScorers(manifest.scorers, parts), snapshot, history, timeline, places)
