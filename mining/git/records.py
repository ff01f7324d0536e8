"""What a history is made of: changes, the commits inside them, and tags."""

from msgspec import Struct


class MergedCommit(Struct, frozen=True):
    """A commit that a merge brought in."""

    commit: str
    message: str


class Change(Struct, frozen=True):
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


class Tag(Struct, frozen=True):
    """A tag, placed on the change where it meets the mined branch."""

    name: str
    change: int  # position on the first-parent line
