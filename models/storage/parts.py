"""The files of one model."""

from pathlib import Path

from msgspec import Struct, field

from faultcast.mining.support.arrays import Arrays, StoredArrays, read_arrays, read_arrays_lazily

RANKER_FILE = "ranker.npz"
HISTORY_FILE = "summary.npz"
TIMELINE_FILE = "timeline.npz"
PLACES_FILE = "places.npz"
FORECASTER_FILE = "forecaster.npz"
SNAPSHOT_FILE = "snapshot.npz"


class StoredParts(Struct, frozen=True):
    """Each npz file is read once, so that a migration can alter its arrays in memory."""

    folder: Path
    _read: dict[str, Arrays] = field(default_factory=dict)

    def arrays(self, name: str) -> Arrays:
        if name not in self._read:
            self._read[name] = read_arrays(self.folder / name)
        return self._read[name]

    def lazy_arrays(self, name: str) -> StoredArrays:
        """For a large file of which most runs need little."""
        return self._read.get(name) or read_arrays_lazily(self.folder / name)
