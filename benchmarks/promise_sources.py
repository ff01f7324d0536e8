"""Joins the classes of a PROMISE release to their Java source.

`data` holds the release tables and `source_map.csv`, which says where each release's source is.
`repositories` holds clones named `owner+name`, bare or not.
"""

import csv
import io
import os
import tarfile
from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from faultcast.mining.git.process import run_git
from faultcast.mining.support.errors import FaultcastError

TARBALL_COMMIT = "1e8fd48cbd5275dd57409f3917de4c8ae9e15add"


class PromiseClass(Struct, frozen=True):
    """One row of a release's table, with its file."""

    name: str
    path: str
    source: bytes
    defective: bool
    metrics: dict[str, float]


def load_release(data: Path, repositories: Path, project: str, version: str) -> list[PromiseClass]:
    """The release's classes in the table's order, less those that have no file of their own."""
    sources = release_sources(data, repositories, project, version)
    by_file_name = defaultdict(list)
    for path in sorted(sources, key=lambda path: (len(path), path)):
        by_file_name[path.rpartition("/")[2]].append(path)

    with (data / f"{project}-{version}.csv").open(newline="", encoding="utf-8") as table:
        header, *rows = csv.reader(table)
    classes = []
    for _, _, name, *values, bugs in rows:  # by position: the header has "name" twice
        ending = f"/{name.replace('.', '/')}.java"
        for path in by_file_name[ending.rpartition("/")[2]]:
            if f"/{path}".endswith(ending):
                metrics = dict(zip(header[3:-1], map(float, values), strict=True))
                classes.append(PromiseClass(name, path, sources[path], int(bugs) > 0, metrics))
                break
    return classes


def release_sources(data: Path, repositories: Path, project: str, version: str) -> dict[str, bytes]:
    """Every Java file of the release, by path."""
    with (data / "source_map.csv").open(newline="", encoding="utf-8") as table:
        places = {(row["project"], row["version"]): row for row in csv.DictReader(table)}
    if (project, version) not in places:
        raise FaultcastError(
            f"{project} {version} is not in source_map.csv. Pick a listed release."
        )
    name, ref = places[project, version]["repo"], places[project, version]["ref"]
    clone = repositories / name.replace("/", "+")
    if not clone.is_dir():
        raise FaultcastError(f"{clone} is missing. Clone {name} from GitHub to there.")
    if ref.endswith(".tar.gz"):
        return _tarball_sources(run_git(clone, "cat-file", "blob", f"{TARBALL_COMMIT}:{ref}"))
    is_tag = run_git(clone, "tag", "--list", ref)  # some tags share their name with a branch
    return tree_sources(clone, f"refs/tags/{ref}" if is_tag else ref)


def tree_sources(clone: Path, revision: str) -> dict[str, bytes]:
    """Every Java file of one commit, by path."""
    blobs = {}
    for entry in run_git(clone, "ls-tree", "-r", "-z", revision).split(b"\0"):
        if entry.startswith(b"100") and entry.endswith(b".java"):
            details, _, path = entry.partition(b"\t")
            blobs[os.fsdecode(path)] = details.split()[2]
    stream = io.BytesIO(run_git(clone, "cat-file", "--batch", stdin=b"\n".join(blobs.values())))
    sources = {}
    for name in blobs:
        size = stream.readline().split()[-1]
        if size != b"missing":
            sources[name] = stream.read(int(size) + 1)[:-1]
    return sources


def _tarball_sources(tarball: bytes) -> dict[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(tarball)) as archive:
        return {
            member.name: file.read()
            for member in archive
            if member.isfile() and member.name.endswith(".java")
            if (file := archive.extractfile(member))
        }
