"""Reads a tracker export: Jira's CSV, the JSON of `gh issue list`, or a plain list of keys."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from faultcast.bot.settings.schema import TrackerSettings
from faultcast.bot.trackers.columns import (
    date_column,
    headings,
    is_about_a_type,
    key_column,
    type_column,
    update_column,
)
from faultcast.bot.trackers.dates import read_dates
from faultcast.mining.fixes.causes import named_causes
from faultcast.mining.fixes.reports import BugKinds, BugReports, Issue, MergedPull, either_says_bug
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.times import DAY
from faultcast.mining.support.userfiles import MAX_BYTES, excerpt, read_text

log = logging.getLogger(__name__)

_KEY = re.compile(
    r"(?:https?://\S+/browse/)?(?!GH-)(?P<project>[A-Z][A-Z0-9_]*)[-\u2010-\u2015](?P<serial>\d+)"
    r"|(?:https?://\S+/issues/|#|GH-)?0*(?P<number>\d+)(?:\.0)?",
    re.IGNORECASE,
)
_REPOSITORY = re.compile(r"https?://[^/]+/([\w.-]+/[\w.-]+)/issues/\d+")
_LABELS = ("labels", "label", "tags")
_TEXTS = ("summary", "title", "description", "body")  # these may name a cause
_LINES_ABOVE_HEADER = 20
_NOTES = ("# ", "Total", "Generated at")  # rows that are no issues
_USUAL = BugKinds()
_GH_COMMAND = "gh issue list --state all --limit 100000 --json number,labels,createdAt,url"


class _Row(Struct, frozen=True):
    place: str
    key: str
    types: tuple[str, ...] | None = None  # None where the export has no such field
    labels: tuple[str, ...] | None = None
    created: str = ""
    updated: str = ""
    url: str = ""
    closed_by: tuple[str, ...] = ()
    text: str = ""


class _Table(NamedTuple):
    headings: list[str]
    key: int  # the column
    rows: dict[str, list[str]]  # by their place in the file


class ExportedIssues(Struct, frozen=True):
    path: Path
    settings: TrackerSettings

    def read(self) -> BugReports:
        github, jira = self.settings.github, self.settings.jira
        labels, types = BugKinds(github.labels), BugKinds(jira.types + github.types)
        reports = read_export(self.path, labels, types, self.settings.date_format)
        return replace(reports, repository=reports.repository or github.repository)


def read_export(
    path: Path, labels: BugKinds = _USUAL, types: BugKinds = _USUAL, date_format: str | None = None
) -> BugReports:
    """Read a CSV or JSON export. If it has neither types nor labels, every issue is a bug."""
    text = read_text(path)
    if text.lstrip().startswith(("[", "{")):
        rows, date_format = list(_json_rows(text, path)), None
        _warn_if_cut(rows, 30, f"{path} holds exactly 30 issues, gh's default. Run {_GH_COMMAND}")
    elif delimiter := _delimiter(text):
        rows = list(_csv_rows(text, delimiter, path, types))
        if any(row.types is None and row.labels is None for row in rows):
            log.warning("%s has no 'Issue Type' column, so every issue counts as a bug.", path)
        _warn_if_cut(rows, 1000, f"{path} holds exactly 1,000 issues, Jira's limit. Add the rest")
    else:
        rows = list(_listed_rows(text, path))
    if not rows:
        raise FaultcastError(f"{path} holds no issues. Export them again, closed ones included.")

    written = {row.created: row.place for row in rows[::-1] if row.created}
    dates = read_dates(written, date_format, date.today())
    updates = _update_times(rows, date_format)
    reports = {
        row.key: Issue(
            _is_bug(row, labels, types),
            dates.get(row.created),
            named_causes(row.text),
            updates.get(row.key),
        )
        for row in rows
    }
    if not any(report.is_bug for report in reports.values()):
        kinds = dict.fromkeys(
            kind for row in rows for kind in row.types or row.labels or () if kind
        )
        log.warning(
            "No issue in %s is marked as a bug, only as %s. Name the types or labels that mark one "
            "in tracker.jira.types or tracker.github.labels.",
            path,
            excerpt(", ".join(kinds)),
        )
    repository = next((found[1] for row in rows if (found := _REPOSITORY.match(row.url))), None)
    return BugReports(reports, tuple(_closing_pulls(rows, updates)), repository)


def _update_times(rows: list[_Row], date_format: str | None) -> dict[str, int]:
    """By key, a time after which the issue certainly did not change."""
    written = {text: row.place for row in rows for text in (row.created, row.updated) if text}
    try:
        dates = read_dates(written, date_format, date.today())
    except FaultcastError:  # an export is of use without these times
        return {}
    # A date without a zone is read as UTC, which may be hours too early.
    return {row.key: dates[row.updated] + DAY for row in rows if row.updated}


def _closing_pulls(rows: list[_Row], updates: dict[str, int]) -> Iterator[MergedPull]:
    """The pull requests that closed the issues. Their links are dated by those issues."""
    closes: dict[str, tuple[str, ...]] = {}
    for row in rows:
        for pull in row.closed_by:
            closes[pull] = (*closes.get(pull, ()), row.key)
    for pull, keys in closes.items():
        linked_at = max(updates[key] for key in keys) if updates.keys() >= set(keys) else None
        # It is found only through a change that names it, so it is as old as that change.
        yield MergedPull(pull, None, 0, None, keys, updated_at=linked_at)


def _is_bug(row: _Row, labels: BugKinds, types: BugKinds) -> bool | None:
    if row.types is None and row.labels is None:
        return True
    return either_says_bug(labels.is_bug(row.labels or ()), types.is_bug(row.types or ()))


def _warn_if_cut(rows: list[_Row], limit: int, message: str) -> None:
    if len(rows) == limit:
        log.warning("%s if there are more.", message)


def _key(text: str, place: str) -> str:
    match = _KEY.fullmatch(text.strip().strip("\"'\u200b\ufeff"))
    if not match:
        raise FaultcastError(
            f"{place}: {excerpt(text)} is not an issue key such as PROJ-12 or #12. Give a list of "
            "keys, Jira's CSV with its 'Issue key' column, or the JSON of `gh issue list`."
        )
    if match["number"]:
        return f"#{match['number']}"
    return f"{match['project'].upper()}-{match['serial']}"


def _listed_rows(text: str, path: Path) -> Iterator[_Row]:
    for number, line in enumerate(text.splitlines(), 1):
        place = f"{path}, line {number}"
        keys = re.split(r"#(?!\d)", line, maxsplit=1)[0].strip().lstrip("-*\u2022")
        for word in re.findall(r"[^\s,;]+", keys):
            yield _Row(place, _key(word, place), url=word)


def _json_rows(text: str, path: Path) -> Iterator[_Row]:
    for number, issue in enumerate(_json_values(text, path), 1):
        place = f"{path}, issue {number}"
        try:
            if "pull_request" in issue:
                continue
            url = issue.get("html_url") or issue.get("url") or ""
            pulls = issue.get("closedByPullRequestsReferences") or ()
            yield _Row(
                place,
                _key(str(issue["number"]), place),
                types=_names(issue, *(field for field in issue if is_about_a_type(field.lower()))),
                labels=_names(issue, *_LABELS),
                created=str(issue.get("createdAt") or issue.get("created_at") or "").strip(),
                updated=str(issue.get("updatedAt") or issue.get("updated_at") or "").strip(),
                url=str(url),
                text="\n\n".join(str(issue.get(field) or "") for field in _TEXTS),
                closed_by=tuple(
                    f"#{pull['number']}"
                    for pull in pulls
                    if pull.get("url", url).startswith(url.partition("/issues/")[0] + "/")
                    or not url
                ),
            )
        except (AttributeError, KeyError, TypeError) as error:
            raise FaultcastError(
                f"{place} is not a GitHub issue with a number. Export with `{_GH_COMMAND}`."
            ) from error


def _json_values(text: str, path: Path) -> Iterator[Any]:
    """The items of one array, of several in a row, or of one object a line."""
    decoder = json.JSONDecoder()
    at = 0
    start = re.compile(r"\S")
    while found := start.search(text, at):
        try:
            value, at = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            raise FaultcastError(
                f"{path} is not valid JSON ({error}). Export it again with `{_GH_COMMAND}`."
            ) from error
        yield from value if isinstance(value, list) else [value]


def _names(issue: dict[str, Any], *fields: str) -> tuple[str, ...] | None:
    found = [issue[field] for field in fields if field in issue]
    if not found:
        return None
    items = [item for value in found for item in (value if isinstance(value, list) else [value])]
    return tuple(str(item["name"] if isinstance(item, dict) else item) for item in items if item)


def _delimiter(text: str) -> str | None:
    """The delimiter that yields a header with a key column, if any does."""
    for line in islice(io.StringIO(text), _LINES_ABOVE_HEADER):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            if key_column(headings(line.split(delimiter))) is not None:
                return delimiter
    return None


def _csv_rows(text: str, delimiter: str, path: Path, types: BugKinds) -> Iterator[_Row]:
    for names, key, table in _csv_tables(text, delimiter, path):
        kind = type_column(names, list(table.values()), types)
        created, updated = date_column(names), update_column(names)
        for place, cells in table.items():
            issue = _key(cells[key], place)
            labels = [cell for name, cell in zip(names, cells, strict=False) if name in _LABELS]
            texts = [cell for name, cell in zip(names, cells, strict=False) if name in _TEXTS]
            yield _Row(
                place,
                issue,
                types=None if kind is None else (cells[kind],),
                # In Jira only the type makes a bug: labels there are free tags.
                labels=tuple(",".join(labels).split(",")) if labels and issue[0] == "#" else None,
                created="" if created is None else cells[created],
                updated="" if updated is None else cells[updated],
                text="\n\n".join(texts),
            )


def _csv_tables(text: str, delimiter: str, path: Path) -> list[_Table]:
    """Split a CSV file into tables. Exports that were joined have several header rows."""
    tables: list[_Table] = []
    for place, cells in _csv_cells(text, delimiter, path):
        key = tables[-1].key if tables else len(cells)
        if key >= len(cells) or not _KEY.fullmatch(cells[key]):
            names = headings(cells)
            if (column := key_column(names)) is not None:
                tables.append(_Table(names, column, {}))
                continue
            if not tables or "".join(cells).startswith(_NOTES):
                continue
        if cells[0] == "Total" and key < len(cells) and cells[key].isdecimal():
            continue
        width = len(tables[-1].headings)
        if any(cells[width:]):
            raise FaultcastError(
                f"{place} has more cells than the header. Quote text that holds {delimiter!r}."
            )
        tables[-1].rows[place] = cells + [""] * (width - len(cells))
    return tables


def _csv_cells(text: str, delimiter: str, path: Path) -> Iterator[tuple[str, list[str]]]:
    """Read CSV rows strictly, because an unclosed quote would hide the rows after it."""
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield f"{path}, line {line}", cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise FaultcastError(
            f"{path}, line {line}: a quote is misplaced or the file is cut short. Export it again."
        ) from error
