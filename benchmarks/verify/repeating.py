"""Repeats answers without Faultcast: git takes a hunk back, and all tests run in the clone."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import click

from benchmarks.markdown import table
from benchmarks.timing import FOLDER
from benchmarks.verify.rows import Row, checks_of, git, read_rows, timed
from faultcast.mining.git.process import run_git

_HUNK = re.compile(r"^@@ -\S+ \+(\d+)(?:,(\d+))? @@.*\n(?:[-+\\].*\n)+", re.MULTILINE)


@click.command()
@click.argument("folder", type=FOLDER)
@click.argument("clone", type=FOLDER)
@click.argument("command", nargs=-1, required=True)
@click.option("--answers", default=10)
def repeat(folder: Path, clone: Path, command: Sequence[str], answers: int) -> None:
    """Takes the first answers in `folder` whose edit is one hunk that holds no other check."""
    lines = []
    cases = ((row, *case) for row in read_rows(folder) for case in _lone_hunks(row, clone))
    for row, check, patch in islice(cases, answers):
        git(clone, "checkout", "--quiet", "--force", row["report"]["head"])
        run_git(clone, "apply", "--reverse", "--unidiff-zero", stdin=patch.encode())
        done, _ = timed(command, clone)
        agrees = bool(done.returncode) == (check["tested"] == "noticed")
        place = f"{check['path']}:{check['start']}"
        lines.append([row["report"]["head"][:10], place, check["tested"], agrees])
        click.echo(
            f"{lines[-1]}" if agrees else f"{lines[-1]}\n{patch}{done.stdout[-800:]}", err=True
        )
    click.echo(table("Repeated", ["Change", "Check", "Answer", "Agrees"], lines))


def _lone_hunks(row: Row, clone: Path) -> Iterator[tuple[Row, str]]:
    report, checks = row["report"], checks_of(row)
    for check in checks:
        if not check["tested"] or check["trial"]["alteration"] != "undone":
            continue
        path = check["path"]
        diff = git(clone, "diff", "-U0", report["base"], report["head"], "--", path)
        hunks = [hunk for hunk in _HUNK.finditer(diff) if _touches(hunk, check)]
        others = [other for other in checks if other is not check and other["path"] == path]
        if len(hunks) == 1 and not any(_touches(hunks[0], other) for other in others):
            yield check, f"--- a/{path}\n+++ b/{path}\n{hunks[0][0]}"


def _touches(hunk: re.Match[str], check: Row) -> bool:
    """A hunk that only deletes lies between two lines."""
    start, size = int(hunk[1]), int(hunk[2] or 1)
    return bool(start <= check["end"] and check["start"] <= start + (size - 1 if size else 1))
