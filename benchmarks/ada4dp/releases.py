"""PROMISE releases as words, labels and metrics: one small file each, which needs no repository."""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from faultcast.syntax.languages.source import Tokens


class Release(Struct, frozen=True):
    files: list[Tokens]
    labels: np.ndarray
    metrics: np.ndarray  # (classes, 20)
    sizes: np.ndarray  # the published `loc`


def release_path(folder: Path, name: str) -> Path:
    return folder / f"{name}.json.gz"


@cache
def read_release(folder: Path, name: str) -> Release:
    rows = json.loads(gzip.decompress(release_path(folder, name).read_bytes()))
    return Release(
        [Tokens(tuple(row["words"]), tuple(row["lines"])) for row in rows],
        np.array([row["defective"] for row in rows]),
        np.array([list(row["metrics"].values()) for row in rows]),
        np.array([row["metrics"]["loc"] for row in rows]),
    )
