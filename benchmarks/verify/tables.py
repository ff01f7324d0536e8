"""Sums up the stored results, and finds which of the edits later needed a fix."""

import csv
import re
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

import faultcast
from benchmarks.markdown import table
from benchmarks.timing import FOLDER
from benchmarks.verify.rows import Row, answer_of, checks_of, git, read_rows

_PLAIN_FIX = re.compile(r"fix|bug", re.IGNORECASE)
_RUNS = re.compile(r"Runs of the command: (\d+)")
_NEAR = 2  # lines around a check in which a fix counts as mending it


@click.command("table")
@click.argument("folders", type=FOLDER, nargs=-1, required=True)
def print_tables(folders: Sequence[Path]) -> None:
    projects = {folder.name: read_rows(folder) for folder in folders}
    header = [
        "Project",
        "Changes",
        "Checks",
        "Tried",
        "Noticed",
        "Unnoticed",
        "Not run",
        "Answered",
    ]
    header += ["Of those, together", "Tests, s", "Median runs", "Median cost", "No answer"]
    click.echo(
        table("Answers", header, ([name, *_summary(rows)] for name, rows in projects.items()))
    )
    fixed = [found for rows in projects.values() for found in _later_fixes(rows)]
    rows = [
        [answer, len(group), *(sum(labels[column] for labels in group) for column in range(3))]
        for answer in ("noticed", "unnoticed", "not-run")
        for group in [[labels for found, *labels in fixed if found == answer]]
    ]
    header = ["Answer", "Checks", "A fix rewrote it", "By plain labels", "Any change did"]
    click.echo(table("Later fixes", header, rows))


def _summary(rows: list[Row]) -> list[object]:
    rows = [row for row in rows if row["counts"]]
    answers = Counter(answer_of(check) for row in rows for check in checks_of(row))
    known = [answers.pop(answer, 0) for answer in ("noticed", "unnoticed", "not-run")]
    tried = sum(row["report"]["verification"]["tried"] for row in rows)
    return [
        *(len(rows), sum(known) + answers.total(), tried, *known, f"{sum(known) / tried:.0%}"),
        sum(
            bool(check["tested"]) and check["trial"]["alteration"] == "together"
            for row in rows
            for check in checks_of(row)
        ),
        f"{statistics.median(row['test_seconds'] for row in rows):.1f}",
        statistics.median(int(_RUNS.findall(row["log"])[-1]) for row in rows),
        f"{statistics.median(row['seconds'] / row['test_seconds'] for row in rows):.1f}",
        ", ".join(f"{reason} {count}" for reason, count in answers.most_common()),
    ]


def _later_fixes(rows: list[Row]) -> Iterator[tuple[str, bool, bool, bool]]:
    """Each check's answer, and whether a fix, a plain fix or any change later rewrote its lines."""
    clone = Path(rows[0]["clone"])
    with tempfile.TemporaryDirectory() as tables:
        faultcast.mine(clone, out=tables, until="origin/HEAD")
        with Path(tables, "commits.csv").open(encoding="utf-8") as file:
            fixes = {row["commit"] for row in csv.DictReader(file) if row["is_fix"] == "1"}
    for row in rows:
        for check in checks_of(row):
            if check["tested"]:
                later = _rewriters(clone, row["report"]["head"], check)
                messages = [git(clone, "log", "--format=%s", f"{each}^..{each}") for each in later]
                is_plain_fix = any(map(_PLAIN_FIX.search, messages))
                yield check["tested"], not fixes.isdisjoint(later), is_plain_fix, bool(later)


def _rewriters(clone: Path, commit: str, check: Row) -> set[str]:
    """For each line in or beside the check, the first change that rewrote it."""
    line = git(clone, "rev-list", "--first-parent", "--reverse", f"{commit}..origin/HEAD").split()
    if not line:
        return set()
    following = dict(zip([commit, *line], line, strict=False))
    span = f"{max(1, check['start'] - _NEAR)},{check['end'] + _NEAR}"
    reverse = ("--reverse", f"{commit}..origin/HEAD", "--first-parent")
    blamed = git(clone, "blame", "-lsw", *reverse, "-L", span, "--", check["path"])
    last_seen = (text.split()[0].lstrip("^") for text in blamed.splitlines())
    return {
        after
        for seen in last_seen
        for before, after in following.items()
        if before.startswith(seen)
    }
