"""Keeps what a cursor has read between runs, and finds the best place to carry on from."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from faultcast.mining.git.repository import Repository
from faultcast.mining.history.state import History
from faultcast.mining.support.arrays import StoredArrays, from_bytes, to_bytes
from faultcast.mining.support.cache import Cache
from faultcast.mining.timeline.timeline import Timeline

KIND = "timeline"  # the start of every entry's name
KEPT_TIMELINES = 4  # for each repository, so that a few base branches each have one
_CLOSE = 50  # changes that are quicker to read than another stored timeline


class HistoryStore(Struct):
    """Each cache entry holds a timeline, and the traced lines too if there were any."""

    repository: Repository
    cache: Cache
    key: str  # stands for everything that an entry depends on
    from_model: Sequence[StoredArrays]  # the same for a trained model's last commit
    _loaded: tuple[str, str | None] | None = None  # its name and head

    def nearest_timeline(self, commit: str) -> Timeline:
        """The longest start of the commit's history that a stored timeline holds."""
        best, best_length = Timeline(), 0
        for name, arrays in self._entries(holding="commits"):
            timeline = Timeline.from_arrays(arrays)
            length, lacking = self.shared_changes(timeline, commit)
            if length > best_length:
                best, best_length, self._loaded = timeline, length, (name, timeline.head)
                if lacking <= _CLOSE:
                    break
        best.rewind(best_length)
        return best

    def nearest_history(self, commit: str, current: History) -> History:
        """The traced history that ends nearest before the commit, or an empty one."""
        stored, find = {}, self.repository.blobs.find
        for name, arrays in self._entries(holding="header", use_cache=not current.head):
            head = next(reversed(History.labels_in(arrays)))
            # The authors in a cache entry are only right while the .mailmap is the same.
            if not name or find(head, ".mailmap") == find(commit, ".mailmap"):
                stored[head] = arrays
        found = self.repository.nearest_first_parent(commit, {*stored, current.head or ""})
        if found and found[0] == current.head:
            return current
        return History.from_arrays(stored[found[0]]) if found else History()

    def shared_changes(self, timeline: Timeline, commit: str) -> tuple[int, int]:
        """How many of the timeline's changes lead to the commit, and how many more do."""
        rows = zip(timeline.commits, timeline.depth, range(1, len(timeline) + 1), strict=True)
        lengths = {known: length for known, depth, length in rows if not depth}
        found = self.repository.nearest_first_parent(commit, lengths) if lengths else None
        return (lengths[found[0]], found[1]) if found else (0, 0)

    def save(self, timeline: Timeline, history: History) -> None:
        if timeline.is_saved or not self.cache.folder:
            return
        name = f"{self.key}-{timeline.head}"
        traced = history.to_arrays() if history.head else {}
        self.cache.put(name, to_bytes(timeline.to_arrays() | traced))
        timeline.is_saved = True
        # The entry that this run started from is needless once the new one holds all of it.
        if self._loaded and self._loaded[0] not in ("", name):
            self.cache.drop([self._loaded[0]] if self._loaded[1] in timeline.commits else [])
        self.cache.drop(self.cache.newest(KIND)[KEPT_TIMELINES:])

    def _entries(self, holding: str, use_cache: bool = True) -> Iterator[tuple[str, StoredArrays]]:
        """The entries that hold the named array: the newest first, and the model's last."""
        for name in self.cache.newest(self.key) if use_cache else ():
            if (content := self.cache.get(name)) and holding in (arrays := from_bytes(content)):
                yield name, arrays
        yield from (("", arrays) for arrays in self.from_model if holding in arrays)
