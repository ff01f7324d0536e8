"""The result of scoring a change. Every output format is rendered from it."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer

from faultcast.mining.languages.skipping import SkipReason
from faultcast.models.ranker.levels import Level
from faultcast.models.storage.manifest import Kind, Validation


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, serialize_by_alias=True)


class Reason(Record):
    """A fact that raised a file's score. `text` is plain text."""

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
    scores: dict[str, float] = {}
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
