"""Parses each blob once, on workers that read the repository for themselves.

Facts travel and rest as JSON, which only the worker that measures a version decodes.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain, pairwise
from pathlib import Path

from tqdm import tqdm

from faultcast.mining.dataset.building import MiningOptions
from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.git.bulk import read_blobs
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.support.cache import key_for
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.versions.choosing import choose_versions_of
from faultcast.syntax.languages.registry import SOURCE_GLOBS, language_of

_BLOBS_PER_TASK = 150
_SECONDS_PER_BLOB = 0.001
_CHANGES_FOR_PARSING_AHEAD = 500  # fewer are read before a worker has started
_NEW_FILE = re.compile(r":\d+ 100\d+ \w+ (\w+) \w\0([^\0]+)\0")

Parsed = Iterator[tuple[str, bytes]]  # each blob with its facts


class FactStore:
    """The facts of a repository's files, by blob."""

    def __init__(self, repository: Repository, options: MiningOptions) -> None:
        self.repository, self.options = repository, options
        self._has_news = False

    @contextmanager
    def parsing_ahead(self, changes: list[Change], unread: list[Change]) -> Iterator[None]:
        """While a history is read, other cores parse the files that its versions will hold."""
        wanted = {}
        if len(unread) >= _CHANGES_FOR_PARSING_AHEAD:
            versions = choose_versions_of(self.repository, changes, self.options)
            first = len(changes) - len(unread)
            commits = [changes[each.change].commit for each in versions if each.change >= first]
            wanted = self._blobs_to_come(changes[first - 1].commit if first else None, commits)
        with self._parsing(wanted) as parsed:
            yield
            self._facts.update(parsed)

    def facts_of(self, paths: Mapping[str, str]) -> Mapping[str, bytes]:
        """The facts of at least these blobs, each given with its path."""
        facts = self._facts
        with self._parsing(paths) as parsed:
            facts.update(parsed)
        for blob in paths.keys() - facts.keys():  # what the workers passed over fails here
            facts[blob] = _parse(paths[blob], self.repository.blobs.read(blob))
        if self._has_news:
            content = b"\n".join([" ".join(facts).encode(), *facts.values()])
            self.options.cache.put(key_for("facts"), content)
        return facts

    @cached_property
    def _facts(self) -> dict[str, bytes]:
        blobs, *facts = (self.options.cache.get(key_for("facts")) or b"").split(b"\n")
        return dict(zip(blobs.decode().split(), facts, strict=True))

    def _blobs_to_come(self, parent: str | None, commits: Sequence[str]) -> dict[str, str]:
        """A guess, from paths alone, at the blobs that versions at these commits will bring."""
        git = self.repository.git
        pairs = "".join(
            f"{commit} {before}\n" for before, commit in pairwise([parent, *commits]) if before
        )
        options = ("diff-tree", "--stdin", "-r", "-z", "--no-renames", "--", *SOURCE_GLOBS)
        found = _NEW_FILE.findall(git(*options, stdin=pairs.encode()))
        if parent is None:
            found += _NEW_FILE.findall(git("diff-tree", "-r", "-z", git("mktree"), commits[0]))
        # git reads the versions of one file fastest one after the other.
        found.sort(key=lambda file: file[1])
        return {blob: path for blob, path in found if not self.options.scope.skip_reason(path)}

    @contextmanager
    def _parsing(self, paths: Mapping[str, str]) -> Iterator[Parsed]:
        files = [(blob, path) for blob, path in paths.items() if blob not in self._facts]
        self._has_news |= bool(files)
        tasks = [
            partial(_parse_batch, self.repository.git_dir, dict(files[at : at + _BLOBS_PER_TASK]))
            for at in range(0, len(files), _BLOBS_PER_TASK)
        ]

        def collect(batches: Iterator[list[tuple[str, bytes]]]) -> Parsed:
            hidden = None if len(tasks) > 1 else True
            yield from chain.from_iterable(tqdm(batches, "Parsing", len(tasks), disable=hidden))

        with fan_out(tasks, len(files) * _SECONDS_PER_BLOB) as batches:
            yield collect(batches)


def _parse_batch(git_dir: Path, paths: dict[str, str]) -> list[tuple[str, bytes]]:
    with open_repository(git_dir) as repository:
        sizes = repository.git("cat-file", "--batch-check", stdin="\n".join(paths).encode())
        found = re.findall(r"(\w+) blob (\d+)", sizes)
        usable = [blob for blob, size in found if int(size) <= MAX_FILE_BYTES]
        sources = zip(usable, read_blobs(repository, usable), strict=True)
        return [(blob, _parse(paths[blob], source)) for blob, source in sources]


def _parse(path: str, source: bytes) -> bytes:
    return language_of(path).read_facts(source).to_json().encode()
