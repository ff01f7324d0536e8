"""Finds the files that usually change together with another file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

File = TypeVar("File", str, int)  # a path, or a file's number in the history

RECENT_CHANGES = 12  # how many of a file's changes are looked at
MAX_CHANGE_FILES = 20  # a larger change couples everything with everything


class Companion(NamedTuple):
    """A file that was part of `together` of another file's last `changes` changes."""

    path: str
    together: int
    changes: int


def companions(path: str, recent: Sequence[Sequence[str]]) -> list[Companion]:
    """The other files that occur at least twice in the file's recent changes, closest first."""
    counts = times_together(path, (paths for paths in recent if len(paths) <= MAX_CHANGE_FILES))
    closest_first = sorted(counts, key=lambda other: -counts[other])
    return [Companion(other, counts[other], len(recent)) for other in closest_first]


def times_together(file: File, changes: Iterable[Iterable[File]]) -> dict[File, int]:
    """In how many of the changes each other file occurs, if that is at least two."""
    counts = Counter(chain.from_iterable(changes))
    return {other: count for other, count in counts.items() if count > 1 and other != file}
