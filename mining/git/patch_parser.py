"""Parses what `git diff-tree --raw -p -U0 --full-index` prints for one commit.

Every line of file content starts with "+" or "-", so no content can pass for a header.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from faultcast.mining.git.process import decode

_RAW = re.compile(rb"^:(\d+) (\d+) (\w+) (\w+) \w+\t([^\t\n]+)(?:\t(.+))?$", re.MULTILINE)
_INDEX = re.compile(rb"\nindex (\w+\.\.\w+)")
_HUNK = re.compile(rb"\n@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@[^\n]*")
_NO_NEWLINE = b"\n\\ No newline at end of file"
_REGULAR_FILE = b"100"
_LINK = b"120000"
BINARY = b"\nBinary files "


class Hunk(NamedTuple):
    """One run of changed lines. Starts count from 0, and every line ends with a newline."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    old_text: bytes
    new_text: bytes


class Patch(NamedTuple):
    """One file's diff. A blob is None where that side has no regular file."""

    old_path: str
    path: str
    old_blob: str | None
    blob: str | None
    body: bytes
    link: str | None = None  # if the path is now a symbolic link, the blob that holds its target

    @property
    def is_binary(self) -> bool:
        return self.body.startswith(BINARY, self.body.rfind(b"\n", 0, -1))

    @property
    def has_lines(self) -> bool:
        """Whether git compared the lines. Both versions are then present and small enough."""
        return bool(self.body) and not self.is_binary

    @property
    def lines_added(self) -> int:
        return self.body.count(b"\n+", max(0, self.body.find(b"\n@@")))


def parse_patches(diff: bytes) -> list[Patch]:
    listing, *bodies = diff.split(b"\ndiff --git ")
    by_blobs = {index[1]: body for body in bodies if (index := _INDEX.search(body))}
    patches = []
    for old_mode, mode, old_blob, blob, old_path, path in _RAW.findall(listing):
        # A change between a file and a link is printed as a deletion and a creation.
        old = old_blob if old_mode.startswith(_REGULAR_FILE) else None
        new = blob if mode.startswith(_REGULAR_FILE) else None
        body, source = b"", _unquote(old_path)
        if by_blobs:
            nothing = b"0" * len(blob)
            body = by_blobs.get(b"%b..%b" % (old or nothing, new or nothing), b"")
        patches.append(
            Patch(
                source,
                _unquote(path) if path else source,
                old.decode() if old else None,
                new.decode() if new else None,
                body,
                blob.decode() if mode == _LINK else None,
            )
        )
    return patches


def parse_hunks(body: bytes) -> Iterator[Hunk]:
    fields = iter(_HUNK.split(body.replace(_NO_NEWLINE, b"").removesuffix(b"\n")))
    next(fields)
    for old_line, old_size, new_line, new_size, lines in zip(*[fields] * 5, strict=True):
        old_count, new_count = int(old_size or 1), int(new_size or 1)
        old, _, new = lines.partition(b"\n+")
        # For an empty side, git names the line before the hunk.
        yield Hunk(
            int(old_line) - bool(old_count),
            old_count,
            int(new_line) - bool(new_count),
            new_count,
            old[2:].replace(b"\n-", b"\n") + b"\n" if old_count else b"",
            new.replace(b"\n+", b"\n") + b"\n" if new_count else b"",
        )


def _unquote(path: bytes) -> str:
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape", "replace").encode("latin-1", "replace")
    return decode(path)
