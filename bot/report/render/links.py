"""Where a comment's file names and commits lead. Each forge has its own addresses."""

from typing import Protocol

from faultcast.bot.report.schema import Check, Hotspot


class Links(Protocol):
    def commit(self, commit: str) -> str: ...

    def file(self, path: str, hotspot: Hotspot | Check | None = None) -> str: ...
