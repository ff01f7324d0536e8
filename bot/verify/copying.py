"""Copies a working tree with its dependencies and build output, so that it works in a new place."""

import os
import re
import shutil
import time
from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

# The files of an installed package. Installers replace such a file and never write into it, so a
# hard link is as good as a copy. Caches, launchers and install records are not among them.
_INSTALLED = re.compile(
    r"/node_modules/(?!.*/node_modules/)[^./][^/]*/|/site-packages/[^/]+(?<!-info)/"
)
_BUILD_FOLDER = re.compile(r"target|out|dist|obj|_?build.*|cmake-build.*")
# Gradle's cache holds absolute paths in binary files. With it, Gradle would build the user's tree.
_NOT_COPIED = (".git", ".gradle")
_MAX_REWRITTEN_BYTES = 32 << 20
_SNIFFED_BYTES = 4096


class Move(Struct, frozen=True, dict=True):
    """From the user's working tree to its copy."""

    original: Path
    copy: Path
    aliases: frozenset[Path] = frozenset()  # paths that reach the original through a link

    @cached_property
    def _spellings(self) -> list[bytes]:
        return [os.fsencode(path) for path in (self.original, *self.aliases)]

    @cached_property
    def _mention(self) -> re.Pattern[bytes]:
        """The original folder's path, unless it is only a part of a longer path or name."""
        path = b"(?:%b)" % b"|".join(map(re.escape, self._spellings))
        return re.compile(rb"(?:(?<![\w./-])|(?<=-[A-Za-z])|(?<=file://))%b(?![\w.+@~-])" % path)

    def in_bytes(self, text: bytes) -> bytes:
        if not any(spelling in text for spelling in self._spellings):
            return text
        return self._mention.sub(lambda _: os.fsencode(self.copy), text)

    def in_text(self, text: str) -> str:
        return os.fsdecode(self.in_bytes(os.fsencode(text)))


def is_installed(path: str) -> bool:
    """Whether the file belongs to a package that npm, pip or the like installed."""
    return bool(_INSTALLED.search(f"/{path}"))


def copy_tree(move: Move, sources: Container[str], left_out: Path) -> None:
    """Copy the tree, but not the folder `left_out`. `sources` are the project's own files.

    Build folders and virtual environments hold the original's absolute path. It is rewritten, or a
    build in the copy would read and write the user's files. A compiled program can hold that path
    too, so the sources get a new time, and the project's own code is built once more.
    """
    now = time.time()
    pending = [""]
    while pending:
        folder = pending.pop()
        # A folder that cannot be read is of no use to the tests either.
        with suppress(PermissionError), os.scandir(f"{move.original}/{folder}") as entries:
            for entry in entries:
                path = folder + entry.name
                target = f"{move.copy}/{path}"
                if entry.name in _NOT_COPIED or entry.path == str(left_out):
                    continue
                if entry.is_symlink():
                    _copy_link(Path(entry.path), Path(target), move)
                elif entry.is_dir():
                    Path(target).mkdir()
                    pending.append(f"{path}/")
                elif entry.is_file():
                    with suppress(PermissionError, FileNotFoundError):
                        if path in sources:
                            shutil.copy2(entry.path, target)
                            if not path.endswith(".py"):  # Python's cache holds no such path.
                                os.utime(target, (now, now))
                        elif not (is_installed(path) and _hard_link(entry.path, target)):
                            shutil.copy2(entry.path, target)
                            _rewrite_paths(Path(target), move)


def _copy_link(link: Path, target: Path, move: Move) -> None:
    """A link into the working tree leads into the copy. Any other leads where it did.

    Build output that lies elsewhere must not get altered code, so it gives way to an empty folder.
    """
    destination = Path(move.in_text(str(link.readlink())))
    absolute = Path(os.path.normpath(link.parent / destination))
    if absolute.is_relative_to(move.original) or absolute.is_relative_to(move.copy):
        target.symlink_to(destination)
    elif _BUILD_FOLDER.fullmatch(link.name) and link.is_dir():
        target.mkdir()
    else:
        target.symlink_to(absolute)


def _hard_link(source: str, target: str) -> bool:
    try:
        os.link(source, target)
    except OSError:  # The two lie on different file systems.
        return False
    return True


def _rewrite_paths(file: Path, move: Move) -> None:
    """Point a text file at the copy. It keeps its time, so that no build tool takes it for new."""
    status = file.stat()
    with file.open("rb") as opened:
        text = opened.read(_SNIFFED_BYTES)
        if b"\0" in text or status.st_size > _MAX_REWRITTEN_BYTES:
            return
        text += opened.read()
    if (moved := move.in_bytes(text)) != text and b"\0" not in text:
        file.unlink()  # It may be read-only.
        file.write_bytes(moved)
        file.chmod(status.st_mode)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
