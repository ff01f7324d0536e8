"""Finds the files that usually change together with another file."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

RECENT_CHANGES = 12  # how many of a file's changes are looked at
MAX_CHANGE_FILES = 20  # a larger change couples everything with everything


class Companion(NamedTuple):
    """A file that was part of `together` of another file's last `changes` changes."""

    path: str
    together: int
    changes: int


def companions(path: str, recent: Sequence[Sequence[str]]) -> list[Companion]:
    """The other files that occur at least twice in the file's recent changes, closest first."""
    counts = Counter(other for paths in recent if len(paths) <= MAX_CHANGE_FILES for other in paths)
    return [
        Companion(other, count, len(recent))
        for other, count in counts.most_common()
        if count > 1 and other != path
    ]
