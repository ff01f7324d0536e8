"""Reads commits: a whole history with PyDriller, and a range or odd commits with git alone.

Importing PyDriller takes longer than reading a range. It fails on SHA-256 ids and far-off dates,
takes every commit for UTF-8, and splits a malformed author in its own way.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from mining.clock import LAST_DATE
from mining.git.process import git_environment, run_git
from mining.git.repository import Repository

_PLAIN_CONTACT = re.compile(r"[^<>\s\ufffd][^<>\ufffd]*(?<!\s) <[^<>\s\ufffd]+>")


class Commit(NamedTuple):
    id: str
    parents: list[str]
    time: int
    contact: str
    message: str


def read_commits(repository: Repository, revisions: list[str]) -> dict[str, Commit]:
    """The commits that `git rev-list` gives for `revisions`, by id."""
    is_range = any("^" in revision for revision in revisions)
    if repository.object_format == "sha1" and not is_range:
        with suppress(Exception):
            commits = list(drill_commits(repository, revisions))
            if all(map(_is_plain, commits)):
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


def _is_plain(commit: Commit) -> bool:
    return bool(_PLAIN_CONTACT.fullmatch(commit.contact)) and "\ufffd" not in commit.message


def _contact(name: str | None, email: str | None) -> str:
    return f"{name or ''} <{email or ''}>"


@contextmanager
def _isolated() -> Iterator[None]:
    """PyDriller obeys variables such as GIT_DIR, which a hook sets, and would write there.

    Its lizard imports from the folder of `sys.argv[0]`, which may hold a pull request.
    """
    variables, module_path, arguments = dict(os.environ), sys.path[:], sys.argv
    sys.argv = [sys.executable]
    _set_environment(git_environment())
    try:
        yield
    finally:
        _set_environment(variables)
        sys.path[:], sys.argv = module_path, arguments


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
