"""The files of one commit: their names, their contents, and a search through them."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from faultcast.mining.git.process import decode, run_git
from faultcast.mining.git.repository import Repository


class Tree:
    """Nothing is read before it is needed."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self.repository = repository
        self.commit = commit
        self.opened: set[str] = set()  # the paths that were read

    @cached_property
    def blobs(self) -> Mapping[str, str]:
        """Each path with the id of its content. Links and submodules are left out."""
        return self.repository.files_at(self.commit)

    def __contains__(self, path: object) -> bool:
        return path in self.blobs

    def named(self, name: str) -> Sequence[str]:
        return self._by_name.get(name, ())

    def in_folder(self, folder: str) -> Sequence[str]:
        return self._by_folder.get(folder, ())

    def read(self, path: str) -> bytes:
        """Empty if the file is missing or too large."""
        self.opened.add(path)
        return self.repository.blobs.read_small([self.blobs.get(path)])[0] or b""

    def mentioning(self, words: Collection[str], globs: Sequence[str]) -> list[str]:
        """The files that hold any of these whole words, found by one git process."""
        if not words:
            return []
        pattern = "|".join(re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", word) for word in sorted(words))
        search = ("grep", "-lzwE", "-e", pattern, self.commit, "--", *globs)
        found = decode(run_git(self.repository.scratch, *search, ok=1)).split("\0")[:-1]
        return [entry.partition(":")[2] for entry in found]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return self._grouped(2)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return self._grouped(0)

    def _grouped(self, part: int) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for path in self.blobs:
            groups[path.rpartition("/")[part]].append(path)
        return groups
