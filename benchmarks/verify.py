"""How often `verify` answers, what it costs, and whether unnoticed edits later need a fix.

python -m benchmarks.verify run CLONE --changes 40 --out DIR -- COMMAND
python -m benchmarks.verify mutants DIR --changes 10 -- COMMAND
python -m benchmarks.verify table DIR...

`run` checks commits out in CLONE, so give it a clone of its own with the dependencies installed.
"""

import csv
import json
import re
import resource
import shlex
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

import faultcast
from benchmarks.markdown import table
from benchmarks.timing import FOLDER
from faultcast.bot.verify.command import fill_in_tests
from faultcast.mining.git.process import decode, run_git

Row = dict[str, Any]

_PLAIN_FIX = re.compile(r"fix|bug", re.IGNORECASE)
_MAX_MUTANTS = 40  # that are run for one change; the time of the others is estimated from theirs
_NEAR = 2  # lines around a check in which a fix counts as mending it


def git(clone: Path, *arguments: str) -> str:
    return decode(run_git(clone, *arguments))


def timed(
    command: Sequence[object], folder: Path
) -> tuple[subprocess.CompletedProcess[str], float]:
    """The CPU seconds of the command and its children, which other load hardly changes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    return done, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("clone", type=FOLDER)
@click.argument("command", nargs=-1, required=True)
@click.option("--changes", default=40)
@click.option("--until", default="origin/HEAD")
@click.option("--out", type=click.Path(path_type=Path), required=True)
def run(clone: Path, command: Sequence[str], changes: int, until: str, out: Path) -> None:
    """Verifies the latest changes to production code, until `changes` of them had a check."""
    out.mkdir(parents=True, exist_ok=True)
    for number, commit in enumerate(git(clone, "rev-list", "--first-parent", until).split()):
        file = out / f"{number:04}-{commit[:10]}.json"
        if not file.exists():
            report = faultcast.score(clone, base=f"{commit}^", head=commit)
            if not report.files:
                continue
            file.write_text(json.dumps(_measure(clone, commit, command, out)))
        changes -= json.loads(file.read_text())["counts"]
        if not changes:
            return


def _measure(clone: Path, commit: str, command: Sequence[str], out: Path) -> Row:
    git(clone, "checkout", "--quiet", "--force", commit)
    verify = [sys.executable, "-m", "faultcast", "verify", "--base", "HEAD^", "--format", "json"]
    done, seconds = timed([*verify, "--", *command], clone)
    row: Row = {"clone": str(clone.absolute()), "log": done.stderr, "seconds": seconds}
    row["report"] = json.loads(done.stdout)
    row["counts"] = bool(row["report"]["verification"]["tried"])
    if row["counts"]:
        row["test_seconds"] = timed(fill_in_tests(command, []), clone)[1]
    click.echo(
        f"{commit[:10]} {seconds:.1f} s {dict(Counter(map(_answer, _checks(row))))}", err=True
    )
    return row


@main.command()
@click.argument("folder", type=FOLDER)
@click.argument("command", nargs=-1, required=True)
@click.option("--changes", default=10)
def mutants(folder: Path, command: Sequence[str], changes: int) -> None:
    """Times cosmic-ray, which must be on the PATH, on the changed lines of changes in `folder`."""
    rows = [json.loads(file.read_text()) for file in sorted(folder.glob("*.json"))]
    lines = []
    for row in [row for row in rows if row["counts"]][:changes]:
        count, seconds = _mutate(row, command)
        commit, ours = row["report"]["head"][:10], row["seconds"]
        lines.append(
            [commit, row["report"]["verification"]["tried"], count, ours, seconds, seconds / ours]
        )
        click.echo(lines[-1], err=True)
    header = ["Change", "Checks", "Mutants", "verify, s", "cosmic-ray, s", "Ratio"]
    click.echo(table("Beside cosmic-ray", header, lines))


def _mutate(row: Row, command: Sequence[str]) -> tuple[int, float]:
    clone, report = Path(row["clone"]), row["report"]
    git(clone, "checkout", "--quiet", "--force", report["head"])
    paths = [file["path"] for file in report["files"]]
    with tempfile.TemporaryDirectory() as folder:
        settings, session = Path(folder, "settings.toml"), Path(folder, "session.sqlite")
        settings.write_text(
            f"[cosmic-ray]\nmodule-path = {json.dumps(paths)}\n"
            f"timeout = 60.0\ntest-command = {json.dumps(shlex.join(command))}\n"
            '[cosmic-ray.distributor]\nname = "local"\n'
            f'[cosmic-ray.filters.git-filter]\nbranch = "{report["base"]}"\n'
        )
        steps = (
            ["cosmic-ray", "baseline", settings],
            ["cosmic-ray", "init", settings, session],
            ["cr-filter-git", "--config", settings, session],
        )
        seconds = sum(_succeeding(step, clone) for step in steps)
        with sqlite3.connect(session) as database:
            query = "SELECT job_id FROM work_items EXCEPT SELECT job_id FROM work_results"
            jobs = database.execute(query).fetchall()
            database.executemany("DELETE FROM work_items WHERE job_id = ?", jobs[_MAX_MUTANTS:])
        running = _succeeding(["cosmic-ray", "exec", settings, session], clone)
    return len(jobs), seconds + running * max(1, len(jobs) / _MAX_MUTANTS)


def _succeeding(command: Sequence[object], folder: Path) -> float:
    done, seconds = timed(command, folder)
    if done.returncode:
        raise click.ClickException(f"{command} failed: {done.stderr}")
    return seconds


@main.command("table")
@click.argument("folders", type=FOLDER, nargs=-1, required=True)
def print_tables(folders: Sequence[Path]) -> None:
    projects = {
        folder.name: [json.loads(file.read_text()) for file in sorted(folder.glob("*.json"))]
        for folder in folders
    }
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
    header += ["Tests, s", "Median cost", "No answer"]
    click.echo(
        table("Answers", header, ([name, *_summary(rows)] for name, rows in projects.items()))
    )
    fixed = [found for rows in projects.values() for found in _later_fixes(rows)]
    rows = [
        [answer, len(group), *(sum(labels[column] for labels in group) for column in range(3))]
        for answer in ("noticed", "unnoticed", "not-run")
        for group in [[labels for found, *labels in fixed if found == answer]]
    ]
    header = ["Answer", "Checks", "A fix rewrote it", "By `fix|bug`", "Any change did"]
    click.echo(table("Later fixes", header, rows))


def _checks(row: Row) -> list[Row]:
    return [*row["report"]["checks"], *row["report"]["other_checks"]]


def _answer(check: Row) -> str:
    return str(check["tested"] or (check["trial"] or {}).get("unknown"))


def _summary(rows: list[Row]) -> list[object]:
    rows = [row for row in rows if row["counts"]]
    answers = Counter(_answer(check) for row in rows for check in _checks(row))
    known = [answers.pop(answer, 0) for answer in ("noticed", "unnoticed", "not-run")]
    tried = sum(row["report"]["verification"]["tried"] for row in rows)
    return [
        *(len(rows), sum(known) + answers.total(), tried, *known, f"{sum(known) / tried:.0%}"),
        f"{statistics.median(row['test_seconds'] for row in rows):.1f}",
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
        for check in _checks(row):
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


if __name__ == "__main__":
    main()
