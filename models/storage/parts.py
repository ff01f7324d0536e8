"""The files of one model."""

from pathlib import Path

from msgspec import Struct, field

from faultcast.mining.support.arrays import Arrays, read_arrays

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
