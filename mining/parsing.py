"""Parses each Java blob once, on workers that read the repository for themselves.

Facts travel and rest as JSON, which only the worker that measures a version decodes.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

from tqdm import tqdm

from mining.cache import Cache, key_for
from mining.fan_out import fan_out
from mining.git.blobs import MAX_FILE_BYTES
from mining.git.bulk import read_blobs
from mining.git.repository import Repository, open_repository
from mining.java.facts import read_facts
from mining.scope import Scope

_BLOBS_PER_TASK = 150
_SECONDS_PER_BLOB = 0.001
_NEW_FILE = re.compile(r":\d+ 100\d+ \w+ (\w+) \w\0([^\0]+)\0")


def blobs_to_come(
    repository: Repository, parent: str | None, commits: Sequence[str], scope: Scope, cache: Cache
) -> list[str]:
    """A guess, from paths alone, at the blobs that versions at these commits will bring."""
    pairs = "".join(
        f"{commit} {before}\n" for before, commit in pairwise([parent, *commits]) if before
    )
    options = ("diff-tree", "--stdin", "-r", "-z", "--no-renames", "--", "*.java")
    found = _NEW_FILE.findall(repository.git(*options, stdin=pairs.encode()))
    if parent is None:
        nothing = repository.git("mktree")
        found += _NEW_FILE.findall(repository.git("diff-tree", "-r", "-z", nothing, commits[0]))
    known = _load(cache)
    # git reads the versions of one file fastest one after the other.
    found.sort(key=lambda file: file[1])
    wanted = (blob for blob, path in found if blob not in known and not scope.skip_reason(path))
    return list(dict.fromkeys(wanted))


@contextmanager
def parse_blobs(repository: Repository, blobs: list[str]) -> Iterator[Iterator[tuple[str, bytes]]]:
    """Start parsing, and give each blob with its facts."""
    tasks = [
        partial(_parse_batch, repository.git_dir, blobs[at : at + _BLOBS_PER_TASK])
        for at in range(0, len(blobs), _BLOBS_PER_TASK)
    ]

    def collect(batches: Iterator[list[tuple[str, bytes]]]) -> Iterator[tuple[str, bytes]]:
        hidden = None if len(tasks) > 1 else True
        yield from chain.from_iterable(tqdm(batches, "Parsing Java", len(tasks), disable=hidden))

    with fan_out(tasks, len(blobs) * _SECONDS_PER_BLOB) as batches:
        yield collect(batches)


def facts_of(
    repository: Repository, blobs: Iterable[str], parsed: Mapping[str, bytes], cache: Cache
) -> dict[str, bytes]:
    """The facts of these blobs and of others: from the cache, from `parsed`, or parsed now."""
    facts = _load(cache)
    stored = len(facts)
    facts |= parsed
    missing = [blob for blob in dict.fromkeys(blobs) if blob not in facts]
    with parse_blobs(repository, missing) as fresh:
        facts.update(fresh)
    # What the workers passed over fails here, with its cause.
    facts.update((b, _parse(repository.blobs.read(b))) for b in missing if b not in facts)
    if len(facts) > stored:
        cache.put(key_for("facts"), b"\n".join([" ".join(facts).encode(), *facts.values()]))
    return facts


def _load(cache: Cache) -> dict[str, bytes]:
    blobs, *facts = (cache.get(key_for("facts")) or b"").split(b"\n")
    return dict(zip(blobs.decode().split(), facts, strict=True))


def _parse_batch(git_dir: Path, blobs: list[str]) -> list[tuple[str, bytes]]:
    with open_repository(git_dir) as repository:
        sizes = repository.git("cat-file", "--batch-check", stdin="\n".join(blobs).encode())
        found = re.findall(r"(\w+) blob (\d+)", sizes)
        usable = [blob for blob, size in found if int(size) <= MAX_FILE_BYTES]
        return list(zip(usable, map(_parse, read_blobs(repository, usable)), strict=True))


def _parse(source: bytes) -> bytes:
    return read_facts(source).to_json().encode()
