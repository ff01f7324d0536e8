"""What the rest of a change tells about one statement: a rename, a move or a new signature."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec import Struct, field

from faultcast.syntax.structure.expressions import Words
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.identity import MIN_LIKENESS
from faultcast.syntax.structure.members import Member, MemberChanges, members_of
from faultcast.syntax.structure.statements import Role, Statement

_MAX_LINES = 20_000  # of a change that are searched for declarations
_MAX_FILES = 10  # new or deleted ones that are parsed
_MAX_COUNTERPARTS = 40
_MAX_VALUE = 60  # words of a constant
_FIXED = (b"const", b"final", b"readonly", b"constexpr", b"val", b"#define")
_LITERALS = (b"true", b"false", b"null", b"nullptr", b"NULL")
_WORD = re.compile(rb"[\w$]+")
_MAX_MODIFIERS = 5  # words at the start of a declaration, among which one of those stands


class Surroundings(Struct, dict=True):
    """Where a method takes `is_new`, it looks at the code after the change, and else before."""

    edits: Sequence[FileDiff]
    changes: Sequence[MemberChanges]  # of the edits that are parsed
    # For each function whose parameters changed, those that it had and those that it has.
    signatures: dict[bytes, tuple[list[Words], list[Words]]] = field(default_factory=dict)
    # The members that each statement left, and those in which it arrived, by the statement's key.
    loose: tuple[dict[int, list[Member]], ...] = field(default_factory=lambda: ({}, {}))
    # What left the callers of each function that only one side of the change has.
    taken_over: dict[bytes, set[bytes]] = field(default_factory=dict)
    named_values: set[bytes] = field(default_factory=set)  # constants that replace a literal
    _whole_files: dict[int, list[Member]] = field(default_factory=dict)

    @cached_property
    def _declared_by(self) -> list[tuple[FileDiff, tuple[set[bytes], set[bytes]]]]:
        found = []
        room = _MAX_LINES
        for edit in self.edits:
            room -= sum(len(hunk.old.keys) + len(hunk.new.keys) for hunk in edit.hunks)
            if room < 0:
                break
            old = edit.language.declared_names(b"".join(hunk.old.code for hunk in edit.hunks))
            new = edit.language.declared_names(b"".join(hunk.new.code for hunk in edit.hunks))
            found.append((edit, (old, new)))
        return found

    @cached_property
    def _declared(self) -> list[set[bytes]]:
        return [{name for _, names in self._declared_by for name in names[side]} for side in (0, 1)]

    @cached_property
    def own_names(self) -> list[set[bytes]]:
        """Those that the change's lines declare before it only, and after it only."""
        old, new = self._declared
        names = [{name.rstrip(b"(") for name in side} for side in (old - new, new - old)]
        return [
            declared | {pair[side] for pair in self.renamed} for side, declared in enumerate(names)
        ]

    @cached_property
    def renamed(self) -> set[tuple[bytes, bytes]]:
        """The members that have another name."""
        pairs = [pair for members in self.changes for pair in members.pairs]
        removed = [member for members in self.changes for member in members.removed]
        for old in removed[:_MAX_COUNTERPARTS]:
            if new := self.counterpart(old, is_new=False):
                pairs.append((old, new))
        return {(old.name, new.name) for old, new in pairs if old.name != new.name}

    def is_renamed(self, before: bytes, after: bytes) -> bool:
        """A function that only arrives, or only leaves, is a different one."""
        if (before, after) in self.renamed:
            return True
        if any(before == old or after == new for old, new in self.renamed):
            return False
        is_replaced = self._lone[False].get(before) or self._lone[True].get(after)
        if is_replaced and any(member.value or _is_method(member) for member in is_replaced):
            return False
        if before + b"(" in self._declared[False] and not any(
            before + b"(" in old and after + b"(" in new for _, (old, new) in self._declared_by
        ):
            return False  # a function that goes here and one that comes elsewhere may be unrelated
        if not (before in self.own_names[False] and after in self.own_names[True]):
            return False
        return self._is_only_there(before, is_new=False) and self._is_only_there(after, is_new=True)

    def _is_only_there(self, name: bytes, is_new: bool) -> bool:
        """Whether a name that seems to be declared on one side of the change really comes or goes.

        The patterns for declarations also match some uses, such as the `b` of `(a * b)`. So the
        name must have another mention, and its file must not declare it on the other side.
        """
        if name in _LITERALS or self._mentions[is_new][name] < 2:
            return False
        homes = (edit for edit, declared in self._declared_by if name in declared[is_new])
        field = re.compile(rb"\b(?:self|this)\.%b\b" % re.escape(name))
        for other in (edit.before if is_new else edit.after for edit in homes):
            lines = b"\n".join(line for line in other.lines if name in line)
            if name in other.language.declared_names(lines) or (is_new and field.search(lines)):
                return False
        return True

    @cached_property
    def _mentions(self) -> tuple[Counter[bytes], Counter[bytes]]:
        """How often each word stands in the change's old lines, and in its new ones."""
        hunks = [hunk for edit, _ in self._declared_by for hunk in edit.hunks]
        return (
            Counter(word for hunk in hunks for word in _WORD.findall(hunk.old.code)),
            Counter(word for hunk in hunks for word in _WORD.findall(hunk.new.code)),
        )

    @cached_property
    def moved_names(self) -> set[bytes]:
        """Of the members that left one type and arrived in another."""
        return self._lone[False].keys() & self._lone[True].keys()

    def is_relocated(self, name: str, module: str) -> bool:
        """Whether the change declares the name, or gives the name or its module a new file."""
        declared = {each.rstrip(b"(").decode(errors="replace") for each in self._declared[True]}
        moved = (edit.path for edit in self.edits if edit.is_new or edit.path != edit.old_path)
        parts = {part for path in moved for part in path.rpartition(".")[0].split("/")[-2:]}
        return name in declared or not parts.isdisjoint([name, *re.findall(r"[\w-]+", module)[-1:]])

    def is_redeclared(self, function: bytes) -> bool:
        return all(function + b"(" in side for side in self._declared)

    @cached_property
    def _lone(self) -> list[dict[bytes, list[Member]]]:
        sides: list[dict[bytes, list[Member]]] = [{}, {}]
        for members in self.changes:
            for side, lone in zip(sides, (members.removed, members.added), strict=True):
                for member in lone:
                    side.setdefault(_unspaced(member.name), []).append(member)
        return sides

    @cached_property
    def constants(self) -> list[dict[bytes, Words]]:
        """The values of those that the change removes, and of those that it adds."""
        return [
            {
                name: member.value
                for name, (member, *namesakes) in side.items()
                if not namesakes and name not in other and _is_constant(member)
            }
            for side, other in (self._lone, self._lone[::-1])
        ]

    def counterpart(self, member: Member, is_new: bool) -> Member | None:
        """For a function that came or went, the same one in another file or type."""
        namesakes = self.namesakes(member, not is_new)
        lone = [other for same in self._lone[not is_new].values() for other in same]
        others = namesakes or [other for other in lone[:_MAX_COUNTERPARTS] if other.function]
        others = [
            other
            for other in others
            if other.language is member.language
            if self._cut_off.isdisjoint([(member, other), (other, member)])
        ]
        if namesakes[1:]:
            others = [it for it in others if it.parameter_list == member.parameter_list] or others
        best = max(others, key=member.likeness, default=None) if member.function else None
        return best if best and member.likeness(best) >= MIN_LIKENESS else None

    @cached_property
    def _cut_off(self) -> set[tuple[Member, Member]]:
        return {pair for members in self.changes for pair in members.cut_off}

    def is_written_elsewhere(self, branch: Statement) -> bool:
        """Whether the change writes the same `if` in a place that had none."""
        if branch.role is not Role.IF:
            return False
        test = b"".join(branch.opening_text.split())
        return any(test in new and test not in old for old, new in self._hunks_without_layout)

    @cached_property
    def _hunks_without_layout(self) -> list[tuple[bytes, bytes]]:
        hunks = (hunk for edit in self.edits for hunk in edit.hunks)
        return [(b"".join(h.old.code.split()), b"".join(h.new.code.split())) for h in hunks]

    def namesakes(self, function: Member, is_new: bool) -> list[Member]:
        """The functions of the same name that only that side of the change has."""
        return list(self.functions(_unspaced(function.name), is_new))

    def functions(self, name: bytes, is_new: bool) -> Iterator[Member]:
        """Those of this name that only one side of the change has."""
        yield from (member for member in self._lone[is_new].get(name, ()) if member.function)
        if name + b"(" not in self._declared[is_new]:
            return
        for edit, declared in self._declared_by:
            is_whole = edit.is_new if is_new else edit.is_deleted
            if is_whole and name + b"(" in declared[is_new]:
                yield from (
                    member
                    for member in self._members(edit)
                    if member.function and member.name == name
                )

    def _members(self, edit: FileDiff) -> list[Member]:
        if id(edit) not in self._whole_files and len(self._whole_files) < _MAX_FILES:
            members = self._whole_files[id(edit)] = []
            with suppress(RecursionError):
                members += members_of(edit.before if edit.is_deleted else edit.after)
        return self._whole_files.get(id(edit), [])


def _unspaced(name: bytes) -> bytes:
    """C++ may write `operator|` with a space."""
    return b"".join(name.split())


def _is_constant(member: Member) -> bool:
    if not 0 < len(member.value) <= _MAX_VALUE:
        return False
    modifiers = map(text_of, member.statement.tokens[:_MAX_MODIFIERS])
    return member.name.isupper() or any(word in _FIXED for word in modifiers)


def _is_method(member: Member) -> bool:
    return member.function is not None and not member.is_constructor
