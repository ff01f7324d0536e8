"""Where a comment's file names and commits lead. Each forge has its own addresses."""

from typing import Protocol

from faultcast.bot.report.schema import Check, Hotspot, Place


class Links(Protocol):
    def commit(self, commit: str) -> str: ...

    def file(self, path: str, hotspot: Hotspot | Check | None = None) -> str: ...

    def unchanged(self, place: Place) -> str:
        """Lines that the diff does not show, as they are at the change's head."""
