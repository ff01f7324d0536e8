"""Keeps a change from excusing its own files by what it calls them.

The base branch's scope judges a change. This corrects that scope for the files that the change
itself brings into use, and finds the new files that have no excuse but their name or header.
"""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec.structs import replace

from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.repository import Repository
from faultcast.mining.git.tree import Tree
from faultcast.mining.scope.production import Scope
from faultcast.mining.scope.uses import (
    OVERRULED_BY_USE,
    Unit,
    Uses,
    is_built_apart,
    is_named_like_a_helper,
    words_for,
)
from faultcast.syntax.languages.generated import looks_generated
from faultcast.syntax.languages.registry import SOURCE_GLOBS, extension_of, is_read, language_of
from faultcast.syntax.languages.skipping import SkipReason

_MAX_SEARCHED = 50  # new files for which the unchanged code is searched


class Proposal:
    """The source files of one change, beside those of the commit `base`."""

    def __init__(
        self, repository: Repository, base: str, patches: Sequence[Patch], scope: Scope
    ) -> None:
        self._repository, self._base, self._base_scope = repository, base, scope
        self._tree = _ChangedTree(repository, base, patches)
        self._uses = Uses(self._tree, {})
        self._patches = {
            patch.path: patch
            for patch in patches
            if patch.blob and is_read(patch.path) and not scope.is_ruled_out(patch.path)
        }
        self._new = {
            path
            for path, patch in self._patches.items()
            if patch.old_blob is None or patch.old_path != path
        }

    @cached_property
    def scope(self) -> Scope:
        """The base branch's scope, with what the change's own imports add to it."""
        scope, reasons = self._base_scope, self._reasons
        production = {path for path, reason in reasons.items() if not reason}
        helpers = self._new_helpers(production)
        doubtful = {path for path, reason in reasons.items() if reason in OVERRULED_BY_USE}
        doubtful |= self._self_excused.keys() | helpers
        importers = (production - helpers) | self._unchanged_importers(helpers)
        used = self._uses.reached(importers, doubtful)
        called = self._calls_in(importers | used) if self._self_excused else {}
        used |= {path for path in self._self_excused if self._is_linked(path, called)}
        if not (used or helpers):
            return scope
        return replace(
            scope,
            used=(*scope.used, *sorted(used)),
            set_apart=(*scope.set_apart, *((path, SkipReason.TEST) for path in helpers - used)),
        )

    @property
    def excused(self) -> dict[str, SkipReason]:
        """The new files that are left out on their own word alone."""
        helpers = {
            path: SkipReason.TEST
            for path in self._new
            if not self._reasons[path] and self.scope.skip_reason(path) and not self._is_test(path)
        }
        return {
            path: reason
            for path, reason in (self._self_excused | helpers).items()
            if path not in self.scope.used and not self._was_left_out(self._patches[path])
        }

    def _was_left_out(self, patch: Patch) -> bool:
        """Whether the file is only renamed, from a path that the base branch leaves out too."""
        return bool(patch.old_blob and self._base_scope.skip_reason(patch.old_path))

    @cached_property
    def _reasons(self) -> dict[str, SkipReason | None]:
        scope = self._base_scope
        reasons = {path: scope.skip_reason(path) for path in self._patches}
        for path in self._new:
            if not reasons[path] and not scope.is_written_by_hand(path):
                is_generated = looks_generated(language_of(path), self._content(path))
                reasons[path] = SkipReason.GENERATED if is_generated else None
        return reasons

    @cached_property
    def _self_excused(self) -> dict[str, SkipReason]:
        return {
            path: reason
            for path in self._new
            if (reason := self._reasons[path])
            and reason is not SkipReason.UNPUBLISHED
            and not path.endswith(".gradle.kts")
            and not (reason is SkipReason.TEST and self._is_test(path))
            and not self._is_excused_by_the_base(path)
        }

    def _is_test(self, path: str) -> bool:
        return is_built_apart(path) or language_of(path).paths.holds_test_code(self._content(path))

    def _is_excused_by_the_base(self, path: str) -> bool:
        """Whether the base branch has a folder above the file in which any file is left out."""
        folder, scope = path, self._base_scope
        while folder := folder.rpartition("/")[0]:
            if not scope.skip_reason(f"{folder}/plain.{extension_of(path)}"):
                return False
            if self._repository.blobs.size(f"{self._base}:{folder}".replace("\n", "\r")):
                return True
        return False

    def _new_helpers(self, production: Collection[str]) -> set[str]:
        named = {
            path for path in self._new.intersection(production) if is_named_like_a_helper(path)
        }
        named = {path for path in named if not self._base_scope.is_included(path)}
        tests = [path for path, reason in self._reasons.items() if reason is SkipReason.TEST]
        return self._uses.test_helpers(named, tests) if named else set()

    def _unchanged_importers(self, helpers: Collection[str]) -> set[str]:
        """Old code may already name a new file. Only the few suspect names are searched for."""
        suspects = [path for path in (*self._self_excused, *helpers) if not is_built_apart(path)]
        words = {word for path in suspects[:_MAX_SEARCHED] for word in words_for(path) if word}
        found = self._tree.mentioning(words, SOURCE_GLOBS)
        return {
            path
            for path in found
            if path in self._tree
            and path not in self._patches
            and not self._base_scope.skip_reason(path)
        }

    def _calls_in(self, paths: Collection[str]) -> dict[Unit, set[bytes]]:
        """The functions of other files that these changed files call."""
        called: dict[Unit, set[bytes]] = {}
        for path in self._patches.keys() & paths:
            code, declared = self._code_and_names(path)
            calls = set(re.findall(rb"\b\w++\(", code)) - declared
            called.setdefault(self._linked_unit(path), set()).update(calls)
        return called

    def _is_linked(self, path: str, called: dict[Unit, set[bytes]]) -> bool:
        """Go, C and Kotlin use a file's functions without naming the file."""
        is_possible = language_of(path).name in ("Go", "C", "C++", "Kotlin")
        if not is_possible or self._reasons[path] is SkipReason.TEST or is_built_apart(path):
            return False
        _, declared = self._code_and_names(path)
        return not declared.isdisjoint(called.get(self._linked_unit(path), ()))

    def _linked_unit(self, path: str) -> Unit:
        is_go = extension_of(path) == "go"
        return ("go", path.rpartition("/")[0]) if is_go else self._uses.unit_of(path)

    def _code_and_names(self, path: str) -> tuple[bytes, set[bytes]]:
        language = language_of(path)
        code = language.lexer.lex(self._content(path) + b"\n").code
        return code, language.declared_names(code)

    def _content(self, path: str) -> bytes:
        blob, blobs = self._patches[path].blob, self._repository.blobs
        return (blob and self._repository.has(blob) and blobs.read_small([blob])[0]) or b""


class _ChangedTree(Tree):
    """The base commit's files, with the source files as the change leaves them."""

    def __init__(self, repository: Repository, base: str, patches: Sequence[Patch]) -> None:
        super().__init__(repository, base)
        self._patches = patches

    @cached_property
    def blobs(self) -> dict[str, str]:
        blobs = dict(self.repository.files_at(self.commit))
        for patch in self._patches:
            blobs.pop(patch.old_path, None)
        return blobs | {patch.path: patch.blob for patch in self._patches if patch.blob}
