"""The facts of the files that versions hold, from which their metrics are measured.

Facts travel and rest as JSON, which only the worker that measures a version decodes.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import pairwise

from faultcast.mining.dataset.building import MiningOptions
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.cache import key_for
from faultcast.mining.versions.choosing import choose_versions_of
from faultcast.mining.versions.file_results import FileReader, FileResults
from faultcast.syntax.languages.source import SourceFile

CHANGES_FOR_PARSING_AHEAD = 500  # fewer are read before a worker has started
_NEW_FILE = re.compile(r":\d+ 100\d+ \w+ (\w+) \w\0([^\0]+)\0")


def facts_reader() -> FileReader:
    return FileReader(key_for("facts"), _facts_as_json, seconds_per_file=0.001)


class FactStore:
    """The facts of a repository's files, by blob."""

    def __init__(self, repository: Repository, options: MiningOptions) -> None:
        self.repository, self.options = repository, options
        self._results = FileResults(repository, options.cache)

    def parsing_ahead(
        self, changes: list[Change], unread: list[Change]
    ) -> AbstractContextManager[None]:
        """While a history is read, other cores parse the files that its versions will hold."""
        wanted = {}
        if len(unread) >= CHANGES_FOR_PARSING_AHEAD:
            versions = choose_versions_of(self.repository, changes, self.options)
            first = len(changes) - len(unread)
            commits = [changes[each.change].commit for each in versions if each.change >= first]
            wanted = self._blobs_to_come(changes[first - 1].commit if first else None, commits)
        return self._results.reading_ahead([facts_reader()], wanted)

    def facts_of(self, paths: Mapping[str, str]) -> Mapping[str, bytes]:
        """The facts of at least these blobs, each given with its path."""
        return self._results.of(facts_reader(), paths)

    def _blobs_to_come(self, parent: str | None, commits: Sequence[str]) -> dict[str, str]:
        """A guess, from paths alone, at the blobs that versions at these commits will bring."""
        git = self.repository.git
        pairs = "".join(
            f"{commit} {before}\n" for before, commit in pairwise([parent, *commits]) if before
        )
        options = ("diff-tree", "--stdin", "-r", "-z", "--no-renames")
        found = _NEW_FILE.findall(git(*options, stdin=pairs.encode()))
        if parent is None:
            found += _NEW_FILE.findall(git("diff-tree", "-r", "-z", git("mktree"), commits[0]))
        # git reads the versions of one file fastest one after the other.
        found.sort(key=lambda file: file[1])
        return {blob: path for blob, path in found if not self.options.scope.skip_reason(path)}


def _facts_as_json(source: SourceFile) -> bytes:
    return source.facts.to_json()
