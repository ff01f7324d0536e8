"""The result of scoring a change. Every output format is rendered from it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer

from faultcast.models.ranker.levels import Level
from faultcast.models.storage.manifest import Kind, Validation
from faultcast.syntax.languages.skipping import SkipReason


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True)


class Reason(Record):
    """A fact about the changed code and its past. In `text`, code stands between backticks."""

    text: str
    commits: list[str] = []


class Hotspot(Record):
    """Lines of the file as changed, counted from 1, both ends included."""

    start: int
    end: int
    method: str | None = None


class FileReport(Record):
    path: str
    rank: int
    risk: float
    level: Level
    lines_added: int
    lines_deleted: int
    is_new: bool = False  # a new file has a risk, but no checks
    scores: dict[str, float] = {}
    places: dict[str, float] = {}  # for each score, the share of this repository's files below it
    reasons: list[Reason] = []
    hotspots: list[Hotspot] = []


class SkippedFile(Record):
    path: str
    reason: SkipReason
    language: str | None = Field(default=None, exclude=True)  # if that is the reason

    @property
    def why(self) -> str:
        return f"{self.reason}: {self.language}" if self.language else self.reason.value

    @field_serializer("reason")
    def _in_words(self, _: SkipReason) -> str:
        return self.why


class Place(Record):
    """Lines of a file as the change leaves it, counted from 1, both ends included."""

    path: str
    start: int
    end: int
    function: str | None = None


class QuietEdit(Record):
    """Lines of the new file whose edit was judged harmless, and why."""

    path: str
    start: int
    end: int
    reason: str


Tested = Literal["noticed", "unnoticed", "not-run"]
# The tests run the line, take the new early exit, or never take the new branch.
Reach = Literal["run", "exit-taken", "never-taken"]
WhyUnknown = Literal[
    "tests-fail",
    "no-tests-ran",
    "cannot-alter",
    "does-not-build",
    "file-not-used",
    "unclear-failure",
    "flaky",
    "timed-out",
    "budget-spent",
]


class Trial(Record):
    """What `verify` did about one check."""

    model_config = ConfigDict(extra="forbid")

    # None if no altered file was run. "together" means undone with the edits around it.
    alteration: Literal["undone", "together", "disabled"] | None = None
    reach: Reach | None = None  # of the tests, if they did not notice the edit
    tests: Literal["all", "named"] | None = None
    unknown: WhyUnknown | None = None  # why the check's `tested` is None


class Verification(Record):
    tried: int  # checks for which an altered file was run
    answered: int  # of those, the ones with a `tested`


class Check(Record):
    """What now behaves differently in these lines of the new file. `text` is as a reason's."""

    path: str
    start: int
    end: int
    function: str | None = None
    kind: str
    text: str
    commits: list[str] = []
    id: str = ""  # it stays the same while this edit does, whatever else a push changes
    elsewhere: list[Place] = []  # unchanged code that the check concerns
    tested: Tested | None = None
    trial: Trial | None = None
    muted: bool = False  # the settings mute this kind of check here, so it is only counted


class TestToRun(Record):
    path: str
    why: str


class Unassessed(Record):
    """A changed file that may matter and was not read."""

    path: str
    reason: str
    is_code: bool = False
    is_notable: bool = False  # its reason says what happened, and is worth a comment
    trips_gate: bool = False  # it is production code in a language that Faultcast reads


class MissingCompanion(Record):
    """`companion` changed in `together` of the last `changes` changes to `path`, but not here."""

    path: str
    companion: str
    together: int
    changes: int


class ModelInfo(Record):
    kind: Kind
    trained_until: str | None = None
    trained_until_time: int | None = None
    changes_since: int | None = None
    validation: Validation | None = None


class Report(Record):
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema")
    base: str
    head: str
    risk: float
    level: Level
    usual_risk: float  # the mean risk of this repository's recent changes
    model: ModelInfo
    files: list[FileReport]
    skipped: list[SkippedFile]
    tests_changed: bool
    missing_companions: list[MissingCompanion] = []
    checks: list[Check] = []  # the few that stand above the fold
    other_checks: list[Check] = []  # all the rest, the most important first
    quiet: list[QuietEdit] = []
    tests: list[TestToRun] = []
    unassessed: list[Unassessed] = []
    usually_tested: bool = False  # most changes to the first file come with a change to a test
    uncommitted: bool = False  # whether work beyond `head` was scored
    verification: Verification | None = None  # None unless `verify` ran

    @property
    def all_checks(self) -> list[Check]:
        return [*self.checks, *self.other_checks]

    @property
    def has_news(self) -> bool:
        """Whether it is worth a comment. A change to settings or documents alone is not."""
        return bool(self.files) or any(file.is_code or file.is_notable for file in self.unassessed)

    def unnoticed_problem(self) -> str | None:
        """Why `--fail-on-unnoticed` trips, if it does."""
        untested = [
            check
            for check in self.all_checks
            if check.tested in ("unnoticed", "not-run") and not check.muted
        ]
        if not untested:
            return None
        more = f" and {len(untested) - 1} more" if untested[1:] else ""
        return f"No test notices the edit at {untested[0].path}:{untested[0].start}{more}."

    def gate_problem(self, limit: float) -> str | None:
        """Why `--fail-above` trips, if it does."""
        if unread := [file for file in self.unassessed if file.trips_gate]:
            more = f" and {len(unread) - 1} more" if unread[1:] else ""
            return (
                f"Production code could not be read: {unread[0].path} ({unread[0].reason}){more}."
            )
        if self.risk > limit:
            return f"Risk {self.risk:.4f} is above the limit of {limit:g}."
        return None
