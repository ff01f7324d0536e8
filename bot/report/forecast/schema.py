"""What `forecast` and `explain` give. In any text, quoted code stands between backticks."""

from typing import Literal, NamedTuple

from pydantic import Field, SkipValidation

from faultcast.bot.report.schema import Check, ModelInfo, Reason, Record, TestToRun
from faultcast.mining.history.szz import Known
from faultcast.models.ranker.levels import Level


class CitedChange(Record):
    commit: str
    time: int
    subject: str


class FileForecast(Record):
    path: str
    rank: int
    risk: float  # the chance that a fix touches the file within a year
    expected_fixes: float | None = None  # their number in that year; null in older documents
    lines: int  # of code
    scores: dict[str, float]
    places: dict[str, float]  # for each score, the share of this version's files below it
    reasons: list[Reason]
    in_plan: bool  # one of its functions is
    changed: bool | None = None  # since `since`
    fixes: int  # in its whole history
    latest_fixes: list[CitedChange]


class PlannedFunction(Record):
    path: str
    function: str
    owner: str | None  # the type or namespace around it
    start: int
    end: int
    lines: int  # of code
    risk: float  # the chance that a fix touches it within a year
    reasons: list[Reason]


class MappedFunction(NamedTuple):
    """What the page's map shows of any function."""

    name: str
    owner: str
    start: int
    lines: int
    fixes: int  # that its code comes from
    risk: float


class Plan(Record):
    """The functions with the most risk for each line, up to a share of all lines."""

    functions: list[PlannedFunction] = Field(default_factory=list)  # in reading order
    paths: list[str]  # that hold them, in the same order
    lines: int
    line_share: float
    defect_share: float  # the expected share of the functions that fixes will touch


class ModuleForecast(Record):
    path: str
    files: int
    lines: int
    expected: float  # files that a fix will touch


class PastCheck(Check):
    """A check of an earlier change. `start` and `end` count as that change left the file."""

    line_now: int | None = None  # where `start` stands today; null if it changed or left its path


class RiskyChange(CitedChange):
    risk: float
    level: Level
    checks: list[PastCheck]


class Since(Record):
    name: str  # as it was given
    commit: str
    changes: int  # that edit production code
    files: int
    riskiest: list[RiskyChange]
    tests: list[TestToRun]


class Forecast(Record):
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema")
    at: str
    time: int
    model: ModelInfo
    files: list[FileForecast]  # the riskiest first
    plan: Plan
    modules: list[ModuleForecast]
    since: Since | None = None
    # The rest serves the page alone.
    address: str | None = Field(default=None, exclude=True)  # on the web, for links
    name: str | None = Field(default=None, exclude=True)  # of the repository's folder
    functions_by_file: SkipValidation[dict[str, list[MappedFunction]]] = Field(
        default={}, exclude=True, repr=False
    )


class Cause(CitedChange):
    known: Known = Known.GUESS  # older documents do not say


class PastFix(CitedChange):
    caused_by: list[Cause]


class StoryChange(CitedChange):
    is_fix: bool
    created: bool  # the function or file came into being here
    checks: list[PastCheck]  # in the function or file


class CompanionFile(Record):
    path: str
    together: int
    changes: int


class Story(Record):
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema")
    at: str
    model: ModelInfo
    path: str = ""  # empty in older documents, which always have `file`
    file: FileForecast | None = None  # null if the history is long and is not mined yet
    files: int = 0  # that its rank is among
    line: int | None = None  # that was asked about
    function: str | None = None  # that holds it
    start: int | None = None
    end: int | None = None
    fixes: list[PastFix]  # to the function if there is one, newest first
    companions: list[CompanionFile]
    tests: list[TestToRun]
    since: str | None = None  # a commit's id
    changes: list[StoryChange] = Field(default_factory=list)  # all after it, newest first
