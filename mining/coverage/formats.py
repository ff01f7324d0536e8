"""Parses LCOV, Cobertura, JaCoCo and Go's cover profile. The content tells which one a file is."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from msgspec import Struct, field

from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.userfiles import read_text

_LCOV_START = re.compile(r"^SF:", re.MULTILINE)
_LCOV_LINE = re.compile(r"^DA:(\d+),([^,\s]+)", re.MULTILINE)
_GO_BLOCK = re.compile(r"(.+):(\d+)\.(\d+),(\d+)\.(\d+) (\d+) (\d+)")
_FORMATS = "Give an LCOV file, Cobertura's or JaCoCo's XML, or Go's cover profile."


class Measured(Struct):
    """What one report says of one source file."""

    names: tuple[str, ...]  # The report's path for the file, in each way that it can be read.
    lines: dict[int, bool] = field(default_factory=dict)  # whether each line of code was run
    # Go measures blocks: their first and last line and column, and whether they were run.
    blocks: list[tuple[int, int, int, int, bool]] = field(default_factory=list)

    def add(self, line: int, was_run: bool) -> None:
        self.lines[line] = was_run or self.lines.get(line, False)


def read_report(path: Path) -> list[Measured]:
    text = read_text(path).strip()
    try:
        if text.startswith("<"):
            files = list(_xml(ElementTree.fromstring(text)))
        elif text.startswith("mode:"):
            files = list(_go(text))
        elif _LCOV_START.search(text):
            files = list(_lcov(text))
        else:
            problem = "is not a coverage report" if text else "is empty"
            raise FaultcastError(f"{path} {problem}. {_FORMATS}")
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise FaultcastError(
            f"{path} is cut short or damaged. Write the coverage report again."
        ) from error
    if not any(file.lines or file.blocks for file in files):
        raise FaultcastError(f"{path} measures no lines of code. {_FORMATS}")
    return _joined(files)


def _lcov(text: str) -> Iterator[Measured]:
    for record in _LCOV_START.split(text)[1:]:
        if "end_of_record" not in record:
            raise ValueError("The record has no end.")
        file = Measured((record.partition("\n")[0].strip(),))
        for line, count in _LCOV_LINE.findall(record):
            file.add(int(line), float(count) != 0)  # A counter that overflowed is negative.
        yield file


def _go(text: str) -> Iterator[Measured]:
    """Profiles that were joined into one file repeat the `mode` line."""
    for line in filter(None, map(str.strip, text.split("\n"))):
        if line.startswith("mode:"):
            continue
        if not (block := _GO_BLOCK.fullmatch(line)):
            raise ValueError("The line is not a block.")
        first, first_column, last, last_column, statements, count = map(int, block.groups()[1:])
        if statements:
            yield Measured(
                (block[1],), blocks=[(first, first_column, last, last_column, count > 0)]
            )


def _xml(root: ElementTree.Element) -> Iterator[Measured]:
    if root.tag == "report":
        yield from _jacoco(root)
    elif root.tag == "coverage":
        yield from _cobertura(root)


def _jacoco(root: ElementTree.Element) -> Iterator[Measured]:
    for package in root.iter("package"):
        for source in package.iter("sourcefile"):
            file = Measured((f"{package.attrib['name']}/{source.attrib['name']}".lstrip("/"),))
            for line in source.iter("line"):
                file.add(int(line.attrib["nr"]), int(line.attrib["ci"]) > 0)
            yield file


def _cobertura(root: ElementTree.Element) -> Iterator[Measured]:
    """A file's name is relative to one of the source folders, and the report does not say which."""
    folders = [source.text.strip() for source in root.iter("source") if source.text]
    for unit in root.iter("class"):
        if name := unit.get("filename"):
            file = Measured((name, *(f"{folder}/{name}" for folder in folders)))
            for line in unit.iter("line"):
                file.add(int(line.attrib["number"]), float(line.attrib["hits"]) != 0)
            yield file


def _joined(files: list[Measured]) -> list[Measured]:
    """A report may have a part for each class or each test."""
    by_names: dict[tuple[str, ...], Measured] = {}
    for file in files:
        whole = by_names.setdefault(file.names, Measured(file.names))
        whole.blocks += file.blocks
        for line, was_run in file.lines.items():
            whole.add(line, was_run)
    return list(by_names.values())
