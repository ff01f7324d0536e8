"""Reads commits, with PyDriller or with git alone."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from faultcast.mining.git.process import git_environment, run_git
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.times import LAST_DATE

_PLAIN_CONTACT = re.compile(r"[^<>\s\ufffd][^<>\ufffd]*(?<!\s) <[^<>\s\ufffd]+>")


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    contact: str
    message: str


def drill_commits(repository: Repository, head: str) -> list[Commit]:
    """The whole history of `head`.

    PyDriller fails on SHA-256 ids and far-off dates, takes every commit for UTF-8, and splits a
    malformed author in its own way. git reads such histories, and all where only what scoring
    needs is installed.
    """
    if not find_spec("pydriller"):
        return list(log_commits(repository, [head]))
    drilled = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name("drill.py"), repository.scratch, head],
        cwd=repository.scratch,
        env=git_environment(),
        capture_output=True,
    )
    commits = [] if drilled.returncode else list(map(Commit._make, json.loads(drilled.stdout)))
    is_sound = commits and all(map(_is_plain, commits))
    return commits if is_sound else list(log_commits(repository, [head]))


def log_commits(repository: Repository, revisions: list[str]) -> Iterator[Commit]:
    """The commits that `git rev-list` gives for `revisions`."""
    layout = "--format=%H%x00%P%x00%ct%x00%an%x00%ae%x00%B"
    printed = run_git(repository.scratch, "log", "-z", layout, *revisions, "--")
    fields = iter(printed.decode(errors="replace").split("\0")[:-1])
    for commit, parents, date, name, email, message in zip(*[fields] * 6, strict=True):
        time = min(int(date or 0), LAST_DATE)
        yield Commit(commit, parents.split(), time, f"{name} <{email}>", message.strip())


def _is_plain(commit: Commit) -> bool:
    return bool(_PLAIN_CONTACT.fullmatch(commit.contact)) and "\ufffd" not in commit.message
