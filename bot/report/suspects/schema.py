"""The result of `suspects`. In any text, quoted code stands between backticks."""

from typing import Literal

from pydantic import Field

from faultcast.bot.report.forecast.schema import CitedChange, PastCheck
from faultcast.bot.report.schema import Reason, Record

SHOWN = 5  # suspects that text and Markdown list, and that get their checks


class Suspect(CitedChange):
    chance: float  # that it caused the failure, if one of the changes did
    reasons: list[Reason]
    checks: list[PastCheck]


class NextTest(Record):
    commit: str
    chance: float  # that the failure shows there


class Suspects(Record):
    schema_version: Literal[1] = Field(default=1, serialization_alias="schema")
    good: str
    bad: str
    has_evidence: bool
    is_evidence_used: bool  # whether it has anything in common with the code or the changes
    frames: int  # of a stack trace in the evidence, that lie in production code
    changes: list[Suspect]  # the likeliest first
    next: NextTest | None
