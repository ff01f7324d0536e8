"""Samples of real production files, for the benchmarks of lexers and grammars."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import click

from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.contents import text_skip_reason
from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile

clones_argument = click.argument(
    "clones", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True
)


class RealFile(NamedTuple):
    path: str  # starts with the number of its clone, so that no two are equal
    text: bytes

    @property
    def source(self) -> SourceFile:
        return SourceFile.of(language_of(self.path), self.text)


def real_files(clones: Iterable[Path], most: int, max_bytes: int = 1 << 20) -> Iterator[RealFile]:
    """Up to `most` files of each clone, evenly spread over its default branch."""
    for number, clone in enumerate(clones):
        with open_repository(clone) as repository:
            listing = repository.git("ls-tree", "-r", "-l", "-z", repository.default_branch())
            entries = [entry.split("\t", 1) for entry in listing.split("\0")[:-1]]
            scope = Scope()
            files = [
                (blob, path)
                for entry, path in entries
                for mode, _, blob, size in [entry.split()]
                if mode.startswith("100") and size.isdigit() and 0 < int(size) <= max_bytes
                if not scope.skip_reason(path)
            ]
            for blob, path in files[:: 1 + len(files) // (most + 1)]:
                text = repository.blobs.read(blob).removesuffix(b"\n") + b"\n"
                if not text_skip_reason(scope, path, text):
                    yield RealFile(f"clone{number}/{path}", text)
