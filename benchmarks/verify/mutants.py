"""Times a mutation tool on the same changed lines."""

import json
import shlex
import sqlite3
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.markdown import table
from benchmarks.timing import FOLDER
from benchmarks.verify.rows import Row, git, read_rows, timed

_MAX_MUTANTS = 10  # that are run for one change; the time of the others is estimated from theirs


@click.command()
@click.argument("folder", type=FOLDER)
@click.argument("command", nargs=-1, required=True)
@click.option("--changes", default=10)
def mutants(folder: Path, command: Sequence[str], changes: int) -> None:
    """Times cosmic-ray, which must be on the PATH, on the changed lines of changes in `folder`."""
    rows = read_rows(folder)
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
