"""A change as the search for what it left behind sees it, and the record of one finding."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from faultcast.mining.git.repository import Repository
from faultcast.mining.git.tree import Tree
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.limits import (
    MAX_EDITS,
    MAX_UNLIKELY_FILES,
    MAX_USER_FILES,
    MAX_USES,
    Budget,
)
from faultcast.mining.usage.lookup import Lookup
from faultcast.mining.usage.meanings import Meaning
from faultcast.mining.usage.snapshot import Search, SourceTree
from faultcast.syntax.differences.records import Place
from faultcast.syntax.languages.name_rules import Import, word_of
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.names.file_names import WORD, FileNames, Use
from faultcast.syntax.structure.functions import function_at

_NOT_KEPT_BY_HAND = (SkipReason.GENERATED, SkipReason.VENDORED, SkipReason.EXCLUDED)


class Spot(NamedTuple):
    file: FileNames
    line: int


def place_of(spot: Spot) -> Place:
    function = function_at(spot.file.source, spot.line)
    return Place(spot.file.path, spot.line, spot.line, function.name if function else None)


class Leftover(NamedTuple):
    pattern: str  # the name of its sentence
    values: tuple[str | int, ...]  # for its gaps, after the one for the places
    edit: Spot
    elsewhere: Sequence[Spot]


class Reference(NamedTuple):
    """A use of a name, or an import of it."""

    file: FileNames
    at: Use | Import

    @property
    def spot(self) -> Spot:
        line = self.at.line if isinstance(self.at, Use) else self.file.line_of(self.at)
        return Spot(self.file, line)

    @property
    def text(self) -> str:
        if isinstance(self.at, Use):
            return "".join(word_of(self.at.expression).partition("(")[0].split())
        return f"{self.at.module} {self.at.name}"

    def meaning(self, lookup: Lookup) -> list[Meaning]:
        if isinstance(self.at, Use):
            return lookup.of_use(self.file, self.at)
        return lookup.of_import(self.file, self.at)


class FilePair(Struct, frozen=True, eq=False, dict=True):
    edit: FileEdit
    old: FileNames
    new: FileNames

    @cached_property
    def old_lines(self) -> list[int]:
        """The lines that the change removes or rewrites, counted from 1."""
        hunks = self.edit.hunks
        return [h.old_start + n + 1 for h in hunks for n in range(len(h.old.keys))]

    @cached_property
    def new_lines(self) -> list[int]:
        hunks = self.edit.hunks
        return [h.new_start + n + 1 for h in hunks for n in range(len(h.new.keys))]

    @cached_property
    def old_touched(self) -> list[int]:
        """Also the line above each place where the change only adds."""
        above = (hunk.old_start for hunk in self.edit.hunks if not hunk.old.keys)
        return sorted({*self.old_lines, *above})

    @cached_property
    def edited_lines(self) -> list[int]:
        """The new lines, and the line below each place where the change only removes."""
        below = (hunk.new_start + 1 for hunk in self.edit.hunks if not hunk.new.keys)
        return sorted({*self.new_lines, *below})

    @cached_property
    def old_words(self) -> dict[str, None]:
        """The words of code in the removed lines, in order."""
        return _words(hunk.old.code for hunk in self.edit.hunks)

    @cached_property
    def new_words(self) -> dict[str, None]:
        return _words(hunk.new.code for hunk in self.edit.hunks)

    def line_now(self, old_line: int) -> int:
        return self.edit.as_diff().line_now(old_line)


def _words(pieces: Iterable[bytes]) -> dict[str, None]:
    return dict.fromkeys(WORD.findall(b"\n".join(pieces).decode(errors="replace")))


class ChangedCode:
    def __init__(
        self, repository: Repository, scope: Scope, edits: Sequence[FileEdit], base: str, head: str
    ) -> None:
        self.scope = scope
        self._repository = repository
        self._spend = Budget().spend
        self._opened: dict[tuple[str, str], FileNames] = {}
        every_file = [self._open(edit) for edit in edits if edit.is_read]
        self.files = every_file[:MAX_EDITS]
        self._old_paths = {edit.patch.path: edit.patch.old_path for edit in edits}
        head_tree = Tree(repository, head)
        self._search = Search(head_tree)
        self.after = self._lookup(head_tree)
        self.before = self.lookup_at(base)

    def lookup_at(self, commit: str) -> Lookup:
        return self._lookup(Tree(self._repository, commit))

    def search(self, words: Iterable[str], folder: str = "") -> None:
        self._search.run(set(words), folder)
        self.before.forget()
        self.after.forget()

    def old_version(self, file: FileNames) -> FileNames | None:
        return self.before.snapshot.file(self._old_paths.get(file.path, file.path))

    def users(self, name: str, home: FileNames, owner: str = "") -> list[FileNames]:
        """The files that mention a name, starting with those that also mention where it lives."""
        clue = owner or stem_of(home.path)
        files = self.after.snapshot.files_with(name, home)
        files = [
            each for each in files if self.scope.skip_reason(each.path) not in _NOT_KEPT_BY_HAND
        ]
        files.sort(
            key=lambda each: (
                not (each.path == home.path or each.mentions(clue)),
                bool(self.scope.skip_reason(each.path)),
            )
        )
        likely = sum(each.path == home.path or each.mentions(clue) for each in files)
        return files[: min(MAX_USER_FILES, likely + MAX_UNLIKELY_FILES if owner else len(files))]

    def _open(self, edit: FileEdit) -> FilePair:
        patch = edit.patch
        old, new = (
            FileNames(patch.old_path, edit.before, self._spend),
            FileNames(patch.path, edit.after, self._spend),
        )
        self._opened[patch.old_path, patch.old_blob or ""] = old
        new = self._opened.setdefault((patch.path, patch.blob or ""), new)
        return FilePair(edit, old, new)

    def _lookup(self, tree: Tree) -> Lookup:
        changed = sorted({*self._old_paths, *self._old_paths.values()})
        return Lookup(
            SourceTree(tree, self.scope, self._search, self._opened, changed, self._spend)
        )


def references(file: FileNames, name: str) -> list[Reference]:
    """Imports of the name, and then its uses under this name or under an alias."""
    imports = [each for each in file.imports if each.name == name and each.module]
    spellings = dict.fromkeys([name, *(each.alias for each in imports if each.alias)])
    uses = [use for spelling in spellings for use in file.uses(spelling)[:MAX_USES]]
    return [Reference(file, each) for each in imports] + [Reference(file, each) for each in uses]
