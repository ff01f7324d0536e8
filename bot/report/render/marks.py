"""What a report points at in the diff, for annotations, SARIF and Code Quality."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from faultcast.bot.report.render.wording import finding, flagged_files
from faultcast.bot.report.schema import FileReport, Hotspot, Report

RISKY_FILE = "risky-change"


@dataclass(frozen=True)
class Mark:
    kind: str  # a check's, or RISKY_FILE
    path: str
    places: list[Hotspot]  # at least one
    text: str
    fingerprint: str  # it stays the same while the lines move
    file: FileReport | None

    @property
    def is_high(self) -> bool:
        return self.file is not None and self.file.level == "high"


def marks(report: Report) -> list[Mark]:
    """The checks, then the files to read first."""
    return [*check_marks(report), *map(_file_mark, flagged_files(report))]


def check_marks(report: Report) -> Iterator[Mark]:
    files = {file.path: file for file in report.files}
    seen = Counter[object]()
    for check in report.checks:
        identity = (check.path, check.function, check.kind, check.text)
        seen[identity] += 1
        fingerprint = _digest(ascii((identity, seen[identity])))
        places = [Hotspot(start=check.start, end=check.end)]
        yield Mark(check.kind, check.path, places, check.text, fingerprint, files.get(check.path))


def _file_mark(file: FileReport) -> Mark:
    places = file.hotspots or [Hotspot(start=1, end=1)]
    return Mark(RISKY_FILE, file.path, places, finding(file), _digest(file.path), file)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
