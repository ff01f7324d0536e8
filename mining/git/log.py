"""Reads commits from `git log`."""

from collections.abc import Iterator
from typing import NamedTuple

from faultcast.mining.git.process import run_git
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.times import LAST_DATE


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    contact: str
    message: str


def log_commits(repository: Repository, revisions: list[str]) -> Iterator[Commit]:
    """The commits that `git rev-list` gives for `revisions`."""
    layout = "--format=%H%x00%P%x00%ct%x00%an%x00%ae%x00%B"
    printed = run_git(repository.scratch, "log", "-z", layout, *revisions, "--")
    fields = iter(printed.decode(errors="replace").split("\0")[:-1])
    for commit, parents, date, name, email, message in zip(*[fields] * 6, strict=True):
        time = min(int(date or 0), LAST_DATE)
        yield Commit(commit, parents.split(), time, f"{name} <{email}>", message.strip())
