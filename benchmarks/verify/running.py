"""Runs `verify` on real changes, and times it beside one run of the tests."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

import faultcast
from benchmarks.timing import FOLDER
from benchmarks.verify.rows import Row, answer_of, checks_of, git, timed
from faultcast.bot.verify.command import fill_in_tests


@click.command()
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
        f"{commit[:10]} {seconds:.1f} s {dict(Counter(map(answer_of, checks_of(row))))}", err=True
    )
    return row
