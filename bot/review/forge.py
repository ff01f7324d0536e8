"""What the review flow needs from a forge, for the one change that a job is about."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Protocol

from msgspec import Struct

from faultcast.bot.report.render.links import Links
from faultcast.bot.review.progress import ReviewComment
from faultcast.mining.git.fetch import ScratchClone

Severity = Literal["notice", "warning", "error"]


class FetchedChange(Struct, frozen=True):
    clone: ScratchClone
    base: str
    head: str


class NoModel(Struct, frozen=True):
    cause: str  # completes "because ..."


class Console(Protocol):
    def tell(self, severity: Severity, message: str) -> None:
        """Say a plain sentence to whoever reads the job's result."""


class Forge(Console, Protocol):
    @property
    def links(self) -> Links: ...

    @property
    def how_to_waive(self) -> str:
        """A sentence, or nothing where the gate cannot be waived."""

    def fetch(self) -> FetchedChange: ...

    def find_models(self, change: FetchedChange) -> Iterator[Path | NoModel]:
        """Models to try, best first, or why there is none. The change never supplies a model."""

    def test_results(self) -> str | bytes | None:
        """What a test job has handed on, unchecked, or None if there is no such job."""

    def publish(self, comment: ReviewComment) -> None:
        """Keep one comment up to date, and hand on the report. Failures are told, not raised."""

    def gate_waiver(self) -> str | None:
        """Why the gate does not apply, if it does not."""
