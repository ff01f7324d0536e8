"""What a history is made of: changes, the commits inside them, and tags."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MergedCommit:
    """A commit that a merge brought in."""

    commit: str
    message: str


@dataclass(frozen=True, slots=True)
class Change:
    """A merged or squashed pull request, or a commit. It is diffed against `parent`.

    The changes of a long-lived branch stand one level deeper, just before the merge that joins it.
    """

    commit: str
    time: int  # the committer's date, in seconds since the epoch
    author: str  # an opaque id
    message: str
    merged: tuple[MergedCommit, ...] = ()
    parent: str | None = None
    depth: int = 0  # 0 on the first-parent line
    joins: bool = False  # a merge that only brings in work that other changes did


@dataclass(frozen=True, slots=True)
class Tag:
    """A tag, placed on the change where it meets the mined branch."""

    name: str
    change: int  # position on the first-parent line
