"""Brings a traced history up to a commit: from a model's last commit, from the cache, or anew."""

from collections.abc import Callable, Mapping

from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.replay import Judge, Replay
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.support.arrays import from_bytes, to_bytes
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.progress import progress

KEPT_HISTORIES = 3
_WORTH_KEEPING = 100  # changes


def replay_to(
    repository: Repository,
    commit: str,
    rules: Rules,
    judge: Judge,
    cache: Cache,
    key: str,
    starts: Mapping[str, Callable[[], History]],
) -> Replay:
    """A replay that stands at `commit`. `starts` are histories at hand, by their last commit."""
    stored = {name.rpartition("-")[2]: name for name in cache.keys(key)}
    history = History()
    while found := repository.nearest_first_parent(commit, {*stored, *starts}):
        nearest, _ = found
        if nearest in starts:
            history = starts[nearest]()
            break
        if content := cache.get(stored.pop(nearest)):
            history = History.from_arrays(from_bytes(content))
            break
    replay = Replay(ChangeReader(repository, history, rules), judge)
    if history.head != commit:
        changes = walk_changes(repository, commit, history.head, mailmap_at=commit)
        for _ in progress(replay.changes(changes), "Tracing lines", len(changes)):
            pass
        if len(changes) >= _WORTH_KEEPING:
            cache.put(f"{key}-{commit}", to_bytes(history.to_arrays()))
            cache.drop(cache.newest("traced-")[KEPT_HISTORIES:])
    return replay
