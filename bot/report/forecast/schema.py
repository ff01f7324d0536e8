"""What `forecast` and `explain` give. In any text, quoted code stands between backticks."""

from typing import Literal

from pydantic import Field

from faultcast.bot.report.schema import Check, ModelInfo, Reason, Record, TestToRun
from faultcast.models.ranker.levels import Level


class CitedChange(Record):
    commit: str
    time: int
    subject: str


class FileForecast(Record):
    path: str
    rank: int
    risk: float  # the chance that a fix touches the file within a year
    lines: int  # of code
    scores: dict[str, float]
    places: dict[str, float]  # for each score, the share of this version's files below it
    reasons: list[Reason]
    in_plan: bool
    changed: bool | None = None  # since `since`
    fixes: int  # in its whole history
    latest_fixes: list[CitedChange]


class Plan(Record):
    """The files with the most risk for each line, up to a share of all lines."""

    paths: list[str]  # in reading order
    lines: int
    line_share: float
    defect_share: float  # the expected share of the files that fixes will touch


class ModuleForecast(Record):
    path: str
    files: int
    lines: int
    expected: float  # files that a fix will touch


class RiskyChange(CitedChange):
    risk: float
    level: Level
    checks: list[Check]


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
    address: str | None = Field(default=None, exclude=True)  # on the web, for the page's links


class PastFix(CitedChange):
    caused_by: list[CitedChange]


class CompanionFile(Record):
    path: str
    together: int
    changes: int


class Story(Record):
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema")
    at: str
    model: ModelInfo
    file: FileForecast
    files: int  # that its rank is among
    line: int | None = None  # that was asked about
    function: str | None = None  # that holds it
    start: int | None = None
    end: int | None = None
    fixes: list[PastFix]  # to the function if there is one, newest first
    companions: list[CompanionFile]
    tests: list[TestToRun]
