"""Whether a change is a fix, and what that is judged from."""

from enum import StrEnum

from msgspec import Struct


class Basis(StrEnum):
    """The source of a verdict."""

    NONE = ""
    LIST = "listed"
    VETO = "vetoed"
    TRACKER = "tracker"
    MESSAGE = "message"


class DiffShape(Struct, frozen=True):
    """What a change did, as far as telling fixes from other work needs it.

    Code lines are production lines, less comments, imports, moves and reformatting. A file whose
    statements only change their order has none, and still counts among `code_files`.
    """

    code_files: int
    code_added: int
    code_deleted: int
    new_files: int
    test_files: int


# The two extremes. Where a verdict is the same for both, the change's lines cannot alter it.
NO_CODE = DiffShape(0, 0, 0, 0, 0)
SMALL_TESTED_EDIT = DiffShape(1, 1, 0, 0, 1)


class Verdict(Struct, frozen=True):
    """Whether a change repairs a defect, and how we know."""

    is_fix: bool
    basis: Basis = Basis.NONE
    detail: str = ""  # the keys, the id or the words
    reported_at: int | None = None  # when the bug report was opened
    reverts: tuple[str, ...] = ()  # the commit ids that it undoes, or else "#12" or "!12"
    inner_commit: str = ""  # the merged commit whose message it is
    causes: tuple[str, ...] = ()  # what the fix names as its cause; see `causes.py`

    @property
    def evidence(self) -> str:
        whose = f" of {self.inner_commit[:10]}" if self.inner_commit else ""
        return f"{self.basis}{whose}: {self.detail}" if self.basis else ""
