"""The bulky parts of the tables, which workers make."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from faultcast.mining.git.bulk import read_blobs
from faultcast.mining.git.repository import open_repository


def format_numbers(table: np.ndarray) -> bytes:
    line = b",".join([b"%.7g"] * table.shape[1]) + b"\r\n"
    return line * len(table) % tuple(table.ravel().tolist())


def compress_sources(git_dir: Path, blobs: Sequence[str]) -> bytes:
    """One gzip member. Members put end to end are a gzip file."""
    with open_repository(git_dir) as repository:
        lines = [
            json.dumps({"blob": blob, "text": source.decode(errors="replace")}) + "\n"
            for blob, source in zip(blobs, read_blobs(repository, blobs), strict=True)
        ]
    return gzip.compress("".join(lines).encode(), compresslevel=1, mtime=0)
