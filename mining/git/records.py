"""What a history is made of: changes, the commits inside them, and tags."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MergedCommit:
    """A commit that a merge brought in."""

    commit: str
    message: str


@dataclass(frozen=True, slots=True)
class Change:
    """One first-parent commit: a merged or squashed pull request."""

    commit: str
    time: int  # the committer's date, in seconds since the epoch
    author: str  # an opaque id
    message: str
    merged: tuple[MergedCommit, ...] = ()


@dataclass(frozen=True, slots=True)
class Tag:
    """A tag, placed on the change where it meets the mined branch."""

    name: str
    change: int  # position in the history
