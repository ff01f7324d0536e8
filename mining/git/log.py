"""Reads commits: a range from `git log`, or a few by their ids."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from faultcast.mining.git.blobs import BlobReader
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


def read_messages(blobs: BlobReader, commits: Sequence[str]) -> Iterator[tuple[str | None, str]]:
    """Each commit's first parent and its message. No process is started for them."""
    for commit, content in zip(commits, blobs.read_small(commits), strict=True):
        header, _, body = (content or blobs.read(commit)).partition(b"\n\n")
        parent, encoding = (
            re.search(rb"\n%b (\S+)" % name, header) for name in (b"parent", b"encoding")
        )
        try:
            message = body.decode(encoding[1].decode() if encoding else "utf-8", "replace")
        except (LookupError, ValueError):  # git leaves such a message as it is, too
            message = body.decode(errors="replace")
        yield parent[1].decode() if parent else None, message.strip()
