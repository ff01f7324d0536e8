"""All that is known about one change, as frozen data. Ranking and wording read nothing else.

New evidence attaches here. What is known of one check goes in a mapping by the check's id, as
`origins` and `tested` do. A new check is one more of the `differences`.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct, field

from faultcast.syntax.differences.records import ChangedMember, Description, Difference, Place

Tested = Literal["noticed", "unnoticed", "not-run"]


class Citation(NamedTuple):
    """An earlier fix."""

    commit: str
    subject: str
    age: int  # in seconds, at the base of the change


class FileEvidence(Struct, frozen=True):
    """A changed file of production code, and what the model makes of it."""

    path: str
    old_path: str
    lines_added: int
    lines_deleted: int
    edited_lines: tuple[int, ...]  # of the new file, where code was written or removed
    features: tuple[float, ...]  # a row of the feature table
    risk: float
    scores: Mapping[str, float]  # the estimates of LDFR and Ada4DP
    places: Mapping[str, float]  # for each of those, the share of the repository's files below it
    hotspots: tuple[Place, ...]


class MemberPast(Struct, frozen=True):
    """What happened to a changed function or field before this change."""

    member: ChangedMember
    fix_count: int
    latest_fixes: tuple[Citation, ...]


class Tie(StrEnum):
    """What an edit has to do with an earlier fix."""

    REWRITES = "rewrites"
    UNDOES_A_PART = "undoes a part"  # the fix also changed production code outside the function
    UNDOES = "undoes"


class FixOrigin(Struct, frozen=True):
    """The change that put the code which a difference replaces into an existing function."""

    change: int  # its number in the timeline
    fix: Citation
    tie: Tie
    is_at_stake: bool  # the edit takes away a protection or a limit that the fix wrote
    is_fix: bool  # any other change is cited only above the fold


class TestToRun(NamedTuple):
    path: str
    why: Description


class MissingCompanion(NamedTuple):
    """`companion` changed in `together` of the last `changes` changes to `path`, but not here."""

    path: str
    companion: str
    together: int
    changes: int


class ChangeEvidence(Struct, frozen=True):
    risk: float
    files: tuple[FileEvidence, ...]  # the riskiest first
    differences: tuple[Difference, ...]  # harmless ones too
    not_compared: tuple[str, ...]  # edited files that are past the limits of the comparison
    pasts: tuple[MemberPast, ...]
    origins: Mapping[str, FixOrigin]
    tests: tuple[TestToRun, ...]
    is_usually_tested: bool  # most changes to the riskiest file come with a change to a test
    missing_companions: tuple[MissingCompanion, ...]
    tested: Mapping[str, Tested] = field(default_factory=dict)  # from coverage, or from `verify`
    missing_tests: frozenset[str] = frozenset()  # the checks whose answer calls for a new test
    entangled: frozenset[str] = frozenset()  # the checks whose edit `verify` could not undo alone
    is_verified: bool = False  # `verify` ran, and the tests passed on the change as it is

    @property
    def checks(self) -> list[Difference]:
        return [difference for difference in self.differences if not difference.harmless]
