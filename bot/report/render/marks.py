"""What a report points at in the diff, for annotations, SARIF and Code Quality.

These formats have no fold, so they get only the checks that stand above it.
"""

import hashlib
from collections.abc import Iterator, Sequence

from msgspec import Struct

from faultcast.bot.report.render.wording import check_text, finding, flagged_files
from faultcast.bot.report.schema import FileReport, Place, Report

RISKY_FILE = "risky-change"


class Mark(Struct, frozen=True):
    kind: str  # a check's kind, or RISKY_FILE
    place: Place
    related: Sequence[Place]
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
    for check in report.checks:
        place = Place(path=check.path, start=check.start, end=check.end)
        text = check_text(check)
        yield Mark(check.kind, place, check.elsewhere, text, check.id, files.get(check.path))


def _file_mark(file: FileReport) -> Mark:
    spans = [(spot.start, spot.end) for spot in file.hotspots] or [(1, 1)]
    first, *others = (Place(path=file.path, start=start, end=end) for start, end in spans)
    fingerprint = hashlib.sha256(file.path.encode()).hexdigest()[:16]
    return Mark(RISKY_FILE, first, others, finding(file), fingerprint, file)
