"""Records that the mining stages hand to each other."""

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
class DiffShape:
    """What a change did, as far as telling fixes from other work needs it.

    Code lines are production Java lines, less comments, imports, moves and reformatting.
    """

    code_files: int
    code_added: int
    code_deleted: int
    new_files: int
    test_files: int


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a change repairs a defect, and how we know."""

    is_fix: bool
    evidence: str = ""
    reported_at: int | None = None  # when the bug report was opened
    reverts: tuple[str, ...] = ()  # ids of the commits that the change says it reverts


@dataclass(frozen=True, slots=True)
class Tag:
    """A tag, placed on the change where it meets the mined branch."""

    name: str
    change: int  # position in the history


@dataclass(frozen=True, slots=True)
class Version:
    """A release or a time window, ending with one change."""

    name: str
    change: int  # position in the history
