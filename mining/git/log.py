"""Reads commits: with PyDriller, or with git alone where PyDriller cannot."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from mining.clock import LAST_DATE
from mining.git.process import git_environment, run_git
from mining.git.repository import Repository


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    contact: str
    message: str


def read_commits(repository: Repository, revisions: list[str]) -> dict[str, Commit]:
    """The commits that `git rev-list` gives for `revisions`, by id."""
    # PyDriller fails on SHA-256 ids and far-off dates, and takes every commit for UTF-8.
    if repository.object_format == "sha1":
        with suppress(Exception):
            commits = list(drill_commits(repository, revisions))
            if not any("\ufffd" in commit.contact + commit.message for commit in commits):
                return {commit.id: commit for commit in commits}
    return {commit.id: commit for commit in log_commits(repository, revisions)}


def drill_commits(repository: Repository, revisions: list[str]) -> Iterator[Commit]:
    with _isolated():
        from pydriller import Git  # importing it runs git

        driller = Git(str(repository.scratch))
        try:
            for commit in driller.get_list_commits(revisions):
                time = int(commit.committer_date.timestamp())
                contact = _contact(commit.author.name, commit.author.email)
                yield Commit(commit.hash, commit.parents, time, contact, commit.msg)
        finally:
            driller.clear()


def log_commits(repository: Repository, revisions: list[str]) -> Iterator[Commit]:
    layout = "--format=%H%x00%P%x00%ct%x00%an%x00%ae%x00%B"
    printed = run_git(repository.scratch, "log", "-z", layout, *revisions, "--")
    fields = iter(printed.decode(errors="replace").split("\0")[:-1])
    for commit, parents, date, name, email, message in zip(*[fields] * 6, strict=True):
        time = min(int(date or 0), LAST_DATE)
        yield Commit(commit, parents.split(), time, _contact(name, email), message.strip())


def _contact(name: str | None, email: str | None) -> str:
    return f"{name or ''} <{email or ''}>"


@contextmanager
def _isolated() -> Iterator[None]:
    """PyDriller obeys variables such as GIT_DIR, which a hook sets, and would write there."""
    own = dict(os.environ)
    _set_environment(git_environment())
    try:
        yield
    finally:
        _set_environment(own)


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
