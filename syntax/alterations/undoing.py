"""Undoes one edit of a file, and leaves the change's other edits in place.

An edit may not build without its neighbours, so there are several ways to undo it, from the most
exact to the widest: the statement alone, the run of changed statements around it, the function.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from faultcast.syntax.alterations.crashing import Probe, probe_of
from faultcast.syntax.alterations.member_versions import Edit, MemberVersions
from faultcast.syntax.alterations.needs import Needs
from faultcast.syntax.alterations.text import Code, Splice, with_condition
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.members import MemberChanges, changed_members
from faultcast.syntax.structure.statements import Role


class Alteration(Struct, frozen=True):
    text: bytes  # of the whole file
    takes_along: frozenset[Edit] = frozenset()  # the other checks' edits that it undoes too
    how: Literal["undone", "disabled"] = "undone"


class FileUndoer:
    def __init__(self, diff: FileDiff) -> None:
        self._old, self._new = Code(diff.path, diff.before.text), Code(diff.path, diff.after.text)
        self._diff = replace(diff, before=self._old.source, after=self._new.source)

    def undo(self, edit: Edit, others: Sequence[Edit]) -> list[Alteration]:
        """The ways to undo `edit`, the best first. `others` are the file's other checks."""
        pair = next((pair for pair in self._pairs if pair.holds(edit)), None)
        if pair is None:
            text = self._new.with_splices(self._restored_lines(edit))
            return [Alteration(text)] if text else []
        if pair.changes_only_types(edit):
            return []
        own = set(pair.locate(edit))
        neighbours = {other: set(pair.locate(other)) - own for other in others if pair.holds(other)}
        alterations: dict[bytes, Alteration] = {}
        needs = Needs(self._old, self._new, self._members.removed)
        for way in pair.ways(edit):
            undone = {inner for statement in way.undone for inner in statement.walk()}
            takes_along = frozenset(other for other, found in neighbours.items() if undone & found)
            for splices in needs.completions(way.splices, pair.new_member) if way.splices else ():
                if text := self._new.with_splices(splices):
                    alterations.setdefault(text, Alteration(text, takes_along))
        # Later edits may need what a new `if` sets up. Then it cannot go, but it can be disabled.
        [*_, new] = pair.locate(edit)
        if edit.old is None and new.role is Role.IF:
            splices = with_condition(self._new, new, self._new.snippets.never)
            if text := self._new.with_splices(splices):
                alterations.setdefault(text, Alteration(text, how="disabled"))
        return sorted(alterations.values(), key=lambda alteration: len(alteration.takes_along))

    def probe(self, edit: Edit) -> Probe | None:
        """Code that is gone, or that lies outside functions, has no place for a crash."""
        pair = next((pair for pair in self._pairs if pair.holds(edit)), None)
        if pair is None or not (edit.new and pair.new_member.function):
            return None
        return probe_of(self._new, pair.locate(edit)[-1], is_new=not edit.old)

    def _restored_lines(self, edit: Edit) -> list[Splice]:
        """For what lies outside the functions and fields that both versions have."""
        text = self._old.text[slice(*self._old.span_of(*edit.old))] if edit.old else b""
        if edit.new:
            start, end = self._new.span_of(*edit.new)
            # Like a new function, a new macro matters only through the edits that use it.
            is_new_macro = not text and self._new.text.startswith((b"#define", b"#ifndef"), start)
            return [] if is_new_macro else [Splice(start, end, text)]
        line = self._diff.line_now(edit.old[0]) if edit.old else 1
        start, _ = self._new.span_of(line, line)
        return [Splice(start, start, text)]

    @cached_property
    def _members(self) -> MemberChanges:
        return changed_members(self._diff)

    @cached_property
    def _pairs(self) -> list[MemberVersions]:
        """The smallest come first, so that a method is found before the class around it."""
        pairs = sorted(self._members.pairs, key=lambda pair: len(pair[1].node.text or b""))
        return [MemberVersions(self._old, self._new, *pair) for pair in pairs]
