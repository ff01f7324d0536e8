"""Writes files so that a failure loses nothing and text stays text."""

import csv
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def printable(path: str) -> str:
    """A path as valid UTF-8. Other bytes are spelled out, so that two paths never look alike."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def cell(text: str) -> str:
    """Text for a table. A leading apostrophe keeps a spreadsheet from reading it as a formula."""
    return f"'{printable(text)}" if text.startswith(_FORMULA_STARTS) else printable(text)


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(rows)


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Give a scratch folder whose files move into `folder` once all of them are written."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as stage:
        yield Path(stage)
        for file in Path(stage).iterdir():
            file.replace(folder / file.name)
