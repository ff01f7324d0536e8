"""Folders that outlive a job. A seal shows damage; it is no guard against forgery."""

import os
import tempfile
import zlib
from pathlib import Path

SEAL_FILE = "seal"


def seal(folder: Path) -> None:
    (folder / SEAL_FILE).write_bytes(_checksum(folder))


def is_sealed(folder: Path) -> bool:
    """Whether the folder is just as it was when it was sealed."""
    try:
        return (folder / SEAL_FILE).read_bytes() == _checksum(folder)
    except OSError:
        return False


def remove(folder: Path) -> None:
    """Unlike `rmtree`, this copes with git's read-only files on Windows."""
    if folder.is_symlink() or folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as trash:
            folder.rename(Path(trash, folder.name))


def _checksum(folder: Path) -> bytes:
    total = 0
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        names = sorted(set(files) - {SEAL_FILE})
        total = zlib.crc32(repr((folders, names)).encode(), total)
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink():
                with path.open("rb") as file:
                    while chunk := file.read(1 << 20):
                        total = zlib.crc32(chunk, total)
    return b"%08x" % total
