"""Results that depend on one file's content alone. Each is worked out once, on all cores."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.git.bulk import read_blobs
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.lines.edits import as_lines
from faultcast.mining.support.cache import Cache
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.support.progress import progress
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile

_FILES_PER_TASK = 150
_MAX_REMEMBERED = 200_000  # files, for each reader

Paths = Mapping[str, str]  # by blob


class FileReader(NamedTuple):
    key: str  # of its results in the cache
    read: Callable[[SourceFile], bytes]  # gives one line; it must be fit to send to a worker
    seconds_per_file: float


class FileResults:
    def __init__(self, repository: Repository, cache: Cache) -> None:
        self._repository, self._cache = repository, cache
        self._known: dict[str, dict[str, bytes]] = {}  # by the reader's key, and then by blob

    def of(self, reader: FileReader, paths: Paths) -> Mapping[str, bytes]:
        """The results of at least these blobs."""
        with self.reading_ahead([reader], paths):
            known = self._results(reader)
        for blob in paths.keys() - known.keys():  # what the workers passed over fails here
            known[blob] = reader.read(_source(paths[blob], self._repository.blobs.read(blob)))
        return known

    @contextmanager
    def reading_ahead(self, readers: Sequence[FileReader], paths: Paths) -> Iterator[None]:
        """Other cores read the files while the block runs. The readers share each syntax tree."""
        readers = [reader for reader in readers if not paths.keys() <= self._results(reader).keys()]
        stores = list(map(self._results, readers))
        files = [file for file in paths.items() if any(file[0] not in known for known in stores)]
        read = partial(_read_batch, self._repository.git_dir, readers)
        starts = range(0, len(files), _FILES_PER_TASK)
        tasks = [partial(read, dict(files[at : at + _FILES_PER_TASK])) for at in starts]
        with fan_out(tasks, len(files) * sum(each.seconds_per_file for each in readers)) as batches:
            yield
            for blob, results in chain.from_iterable(
                progress(batches, "Reading files", len(tasks))
            ):
                for known, result in zip(stores, results, strict=True):
                    known[blob] = result
        for reader, known in zip(readers, stores, strict=True):
            kept = list(known)[-_MAX_REMEMBERED:]
            self._cache.put(
                reader.key, b"\n".join([" ".join(kept).encode(), *map(known.__getitem__, kept)])
            )

    def _results(self, reader: FileReader) -> dict[str, bytes]:
        if reader.key not in self._known:
            blobs, *results = (self._cache.get(reader.key) or b"").split(b"\n")
            self._known[reader.key] = dict(zip(blobs.decode().split(), results, strict=True))
        return self._known[reader.key]


def _read_batch(
    git_dir: Path, readers: Sequence[FileReader], paths: Paths
) -> list[tuple[str, list[bytes]]]:
    """Passes over the files that are missing or too large."""
    with open_repository(git_dir) as repository:
        sizes = repository.git("cat-file", "--batch-check", stdin="\n".join(paths).encode())
        found = re.findall(r"(\w+) blob (\d+)", sizes)
        usable = [blob for blob, size in found if int(size) <= MAX_FILE_BYTES]
        sources = map(_source, map(paths.__getitem__, usable), read_blobs(repository, usable))
        results = ([reader.read(source) for reader in readers] for source in sources)
        return list(zip(usable, results, strict=True))


def _source(path: str, content: bytes) -> SourceFile:
    return SourceFile.of(language_of(path), as_lines(content))
