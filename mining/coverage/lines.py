"""Which lines of a change's files the tests run, by one or more coverage reports."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from faultcast.mining.coverage.formats import Measured, read_report
from faultcast.mining.coverage.paths import Parts, match_paths
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.mining.support.userfiles import excerpt
from faultcast.syntax.languages.registry import folder_of_language
from faultcast.syntax.languages.source import SourceFile

log = logging.getLogger(__name__)

# Tools for the other languages may measure a whole range, with its blank lines and comments.
_MEASURED_BY_STATEMENT = ("python", "java", "kotlin")
_NO_CODE = re.compile(rb"\s*(?:$|//|/\*(?!.*\*/\s*\S))")
_NO_PYTHON = re.compile(rb"\s*(?:$|#)")


class Coverage(Struct, frozen=True):
    files: Mapping[str, Mapping[int, bool]]  # for each path, whether each measured line was run

    def never_runs(self, path: str, first: int, last: int) -> bool:
        """Whether some of these lines were measured, and none of those was run."""
        lines = self.files.get(path, {})
        measured = [lines[line] for line in range(first, last + 1) if line in lines]
        return bool(measured) and not any(measured)


def read_coverage(
    reports: Sequence[Path],
    changed: Mapping[str, SourceFile],
    paths: Collection[str],
    top: Path | None,
) -> Coverage:
    """`paths` are all the commit's files, and `top` is its working tree.

    A line counts as run if any report says so.
    """
    joined: dict[str, Measured] = {}
    for report in reports:
        files = read_report(report)
        matched = match_paths(files, paths, _folder_of(report, top))
        if not matched:
            raise FaultcastError(
                f"{report} measures no file of this commit. Its first is "
                f"{excerpt(files[0].names[0])}. Give a report of this repository's tests."
            )
        for file, fitting in matched:
            if changed.keys().isdisjoint(fitting):
                continue
            if len(fitting) > 1:
                raise FaultcastError(
                    f"In {report}, {excerpt(file.names[0])} may be {printable(fitting[0])} or "
                    f"{printable(fitting[1])}. Keep the report in its module's folder."
                )
            [path] = fitting
            if problem := _mismatch(file, path, changed[path]):
                raise FaultcastError(
                    f"{report} was made for another version of {printable(path)}: {problem}. "
                    "Run the tests with coverage again, on this change."
                )
            _add_lines(file, joined.setdefault(path, Measured((path,))))
    if changed and not joined:
        log.warning("No coverage report measures a file of this change.")
    return Coverage({path: file.lines for path, file in joined.items()})


def _folder_of(report: Path, top: Path | None) -> Parts:
    folder = report.resolve().parent
    return folder.relative_to(top).parts if top and folder.is_relative_to(top) else ()


def _add_lines(file: Measured, whole: Measured) -> None:
    for line, was_run in file.lines.items():
        whole.add(line, was_run)
    for first, _, last, _, was_run in file.blocks:
        for line in range(first, last + 1):
            whole.add(line, was_run)


def _mismatch(file: Measured, path: str, source: SourceFile) -> str | None:
    """Reports hold no hash of a file, but their lines rarely fit another version of it."""
    lines = source.text.removesuffix(b"\n").split(b"\n")
    last = max([*file.lines, *(max(block[0], block[2]) for block in file.blocks)], default=0)
    if last > len(lines) + 1 or (last > len(lines) and len(file.lines) < last):
        return f"it measures line {last}, and the file has {len(lines)}"
    for first, first_column, last, last_column, _ in file.blocks:
        for line, column in ((first, first_column), (last, last_column)):
            if not lines[line - 1].strip() or column > len(lines[line - 1]) + 1:
                return f"it measures line {line} up to column {column}, where there is no code"
    if len(file.lines) >= len(lines):  # V8 measures every line.
        return None
    language = folder_of_language(path)
    allows_ranges = language not in _MEASURED_BY_STATEMENT
    no_code = _NO_PYTHON if language == "python" else _NO_CODE
    for line in sorted(file.lines.keys() - {0}):
        is_in_range = allows_ranges and line - 1 in file.lines and line + 1 in file.lines
        if no_code.match(lines[line - 1]) and not is_in_range:
            return f"it measures line {line}, which holds no code"
    return None
