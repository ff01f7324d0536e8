"""The stored result for one change, and what the commands share."""

import json
import resource
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from faultcast.mining.git.process import decode, run_git

Row = dict[str, Any]


def git(clone: Path, *arguments: str) -> str:
    return decode(run_git(clone, *arguments))


def timed(
    command: Sequence[object], folder: Path
) -> tuple[subprocess.CompletedProcess[str], float]:
    """The CPU seconds of the command and its children, which other load hardly changes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True)
    return done, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def read_rows(folder: Path) -> list[Row]:
    return [json.loads(file.read_text()) for file in sorted(folder.glob("*.json"))]


def checks_of(row: Row) -> list[Row]:
    return [*row["report"]["checks"], *row["report"]["other_checks"]]


def answer_of(check: Row) -> str:
    return str(check["tested"] or (check["trial"] or {}).get("unknown"))
