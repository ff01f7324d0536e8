"""Writes a generated history into a new repository, with one git process."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct

from faultcast.mining.git.process import run_git


class MadeUpCommit(Struct, frozen=True):
    time: int
    author: str
    message: str
    files: Mapping[str, str | None]  # None deletes the file


def import_history(folder: Path, commits: Iterable[MadeUpCommit]) -> None:
    stream = bytearray()
    for commit in commits:
        contact = f"{commit.author} <{commit.author}@example.com> {commit.time} +0000"
        stream += f"commit refs/heads/main\ncommitter {contact}\n".encode() + _data(commit.message)
        for path, text in commit.files.items():
            written = f"M 100644 inline {path}\n".encode() + _data(text or "")
            stream += f"D {path}\n".encode() if text is None else written
    folder.mkdir(parents=True, exist_ok=True)
    run_git(folder, "init", "--quiet", "--initial-branch=main")
    run_git(folder, "fast-import", "--quiet", stdin=bytes(stream))
    run_git(folder, "reset", "--quiet", "--hard")


def _data(text: str) -> bytes:
    content = text.encode()
    return b"data %d\n%b\n" % (len(content), content)
