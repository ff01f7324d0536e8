"""Keeps results of mining under a digest of all that they depend on, the code included.

An entry that is missing, damaged or cannot be written costs time and nothing else.
"""

import hashlib
import os
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy
from msgspec import Struct

_LIBRARIES = ("numpy", "onnxruntime", "tree_sitter", "wcmatch")
# Code, syntax queries, and the built-in model's manifest, which holds the digests of its files.
_SOURCES = (".py", ".scm", "manifest.json")
_PACKAGE = Path(__file__).parents[2]
_CHECKSUM_BYTES = 4


@cache
def code_digest() -> str:
    """A digest of Faultcast's code and data, and of the Python and libraries that it runs on."""
    digest = hashlib.sha256(repr((sys.version, zlib.ZLIB_RUNTIME_VERSION)).encode())
    # An installed library's folder of metadata has its version in its name.
    installed = os.listdir(Path(numpy.__file__).parents[1])  # noqa: PTH208 (Path is slower)
    digest.update(repr(sorted(name for name in installed if name.startswith(_LIBRARIES))).encode())
    for floor in ("bot", "mining", "models", "syntax"):
        for folder, subfolders, names in os.walk(_PACKAGE / floor):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(name for name in names if name.endswith(_SOURCES)):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                    digest.update(name.encode() + file.read())
    return digest.hexdigest()


def key_for(kind: str, *inputs: object) -> str:
    """The cache key for a result of this kind that depends on these inputs."""
    digest = hashlib.sha256(code_digest().encode())
    for value in inputs:
        content = value if isinstance(value, bytes) else repr(value).encode()
        digest.update(b"%d:%b" % (len(content), content))
    return f"{kind}-{digest.hexdigest()[:32]}"


class Cache(Struct, frozen=True):
    folder: Path | None = None  # None keeps nothing

    def keys(self, prefix: str) -> set[str]:
        with suppress(OSError):
            if self.folder:
                return {entry.name for entry in self.folder.glob(f"{prefix}*")}
        return set()

    def newest(self, prefix: str) -> list[str]:
        """The keys, the most recently used first."""
        used = {}
        for key in self.keys(prefix):
            with suppress(OSError):
                used[key] = (self.folder / key).stat().st_mtime_ns if self.folder else 0
        return sorted(used, key=used.__getitem__, reverse=True)

    def drop(self, keys: Iterable[str]) -> None:
        for key in keys:
            with suppress(OSError):
                if self.folder:
                    (self.folder / key).unlink()

    def get(self, key: str) -> bytes | None:
        if self.folder is None:
            return None
        entry = self.folder / key
        try:
            with entry.open("rb", buffering=0) as file:
                checksum, content = file.read(_CHECKSUM_BYTES), file.read()
        except OSError:
            return None
        if checksum != _checksum(key, content):
            return None
        with suppress(OSError):
            os.utime(entry)  # entries go when they have not been used for long
        return content

    def put(self, key: str, content: bytes) -> None:
        """Write an entry atomically, so that another run never sees half of it."""
        if self.folder is None:
            return
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds source code
            descriptor, draft = tempfile.mkstemp(dir=self.folder)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.writelines([_checksum(key, content), content])
                Path(draft).replace(self.folder / key)
            finally:
                Path(draft).unlink(missing_ok=True)

    def reuse(
        self, keys: Sequence[str], make: Callable[[list[int]], Iterator[bytes]]
    ) -> Iterator[bytes]:
        """Each key's content. `make` gets the places of those that the cache lacks."""
        stored = [self.get(key) for key in keys]
        missing = [place for place, content in enumerate(stored) if content is None]
        made = make(missing) if missing else iter(())
        for key, content in zip(keys, stored, strict=True):
            if content is None:
                content = next(made)
                self.put(key, content)
            yield content
        yield from made  # nothing is left, but `make` gets to finish


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(_CHECKSUM_BYTES)
