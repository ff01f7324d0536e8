"""Pairs up the members of a file that a change touches: functions, fields and types' headers."""

import re
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.languages.vocabulary import Vocabulary
from faultcast.syntax.structure.expressions import Words, names_in
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import first_line, last_line, name_node, text_of
from faultcast.syntax.structure.identity import MIN_LIKENESS, Fingerprint, fingerprint, likeness
from faultcast.syntax.structure.statements import (
    MAX_NODES,
    Role,
    Statement,
    is_comment,
    read_statement,
)

_WRAPPING = 4  # how deep a function or a type's body may lie in the statement that declares it
_MAX_COMPARED = 40
_SEVERAL = 3  # lines
_NEARLY_THE_SAME = 0.8  # a likeness
_FLOW = ("if_", "for_", "while_", "try_", "with_", "switch_")  # at a script's top level
_LONG_FUNCTION, _NEAR = 80, 3  # lines


Edited = Sequence[tuple[int, int]]  # the line above each hunk and its last line, rising
_EVERYWHERE = ((0, sys.maxsize),)


def _touches(edited: Edited, first: int, last: int) -> bool:
    at = bisect_left(edited, first - 1, key=itemgetter(1))
    return at < len(edited) and edited[at][0] <= last


class Member(Struct, eq=False, dict=True):
    node: Node
    language: Language
    owner: bytes  # the names of the types around it
    function: Node | None
    body: Node | None  # a type's, whose members are listed apart
    annotations: list[Node]  # those that stand before it, not in it
    edited: Edited

    @cached_property
    def text(self) -> bytes:
        own = text_of(self.node)
        if self.body:
            own = own[: self.body.start_byte - self.node.start_byte]
        return b"".join(map(text_of, self.annotations)) + own

    @cached_property
    def name(self) -> bytes:
        if name := name_node(self.function or self.node):
            return text_of(name)
        statement = self.statement
        return b"".join(statement.target) or b" ".join(statement.words[:3])

    @cached_property
    def header(self) -> bytes:
        """Its text up to its body, without layout."""
        body = self.body or (self.function and self.function.child_by_field_name("body"))
        end = body.start_byte - self.node.start_byte if body else None
        return b"".join(text_of(self.node)[:end].split())

    @property
    def parameter_list(self) -> bytes:
        """Without layout and default values. It tells overloads apart."""
        return re.sub(rb"=[^,]*", b"", self.header.partition(b"(")[2].partition(b")")[0])

    @property
    def lines(self) -> range:
        """With its annotations. Those of a type end where its body starts."""
        first = first_line(self.annotations[0] if self.annotations else self.node)
        return range(first, (self.statement.end if self.body else last_line(self.node)) + 1)

    @property
    def is_constructor(self) -> bool:
        is_typed = self.function is not None and "constructor" in self.function.type
        names = (*self.language.habits.constructors, self.owner.rpartition(b".")[2])
        return is_typed or self.name in names

    @property
    def overrides(self) -> bool:
        """Whether it is marked so, or calls the method of the same name in its base class."""
        header, inner = self.statement, self.statement.children
        marks = [header.words, *(each.words for each in inner if each.role is Role.ANNOTATION)]
        if any(word.lower() == b"override" for words in marks for word in words):
            return True
        base_call = rb"\bsuper(?:\(\))?\.%b\(" % re.escape(self.name)
        return not self.is_constructor and re.search(base_call, self.text) is not None

    @property
    def value(self) -> Words:
        """Of a variable or a constant."""
        at = None if self.function or self.body else self.statement.operator_at
        return self.statement.words[at + 1 :] if at else ()

    @cached_property
    def statement(self) -> Statement:
        statement = read_statement(self.node, self.language, self._opens)
        if self.function or self.body:
            statement.role = Role.HEADER
        for node in reversed(self.annotations):
            annotation = read_statement(node, self.language)
            annotation.parent = statement
            statement.children.insert(0, annotation)
        return statement

    def _opens(self, block: Node) -> bool:
        """In a long function, a block far from any edit is not worth reading."""
        if self.body or last_line(self.node) - first_line(self.node) < _LONG_FUNCTION:
            return block != self.body
        owner = block.parent or block
        return _touches(self.edited, first_line(owner) - _NEAR, last_line(owner) + _NEAR)

    @cached_property
    def _fingerprint(self) -> Fingerprint:
        return fingerprint(self.text, self.name)

    def wraps(self, other: "Member") -> bool:
        """Whether the other member now stands inside this one, header and all."""
        return (
            bool(self.function) and other.header in b"".join(self.text.split())[len(self.header) :]
        )

    def likeness(self, other: "Member") -> float:
        if self.text.replace(self.name, other.name, 1) == other.text:
            return 1  # a renamed field is too short to be told by its words
        return likeness(self._fingerprint, other._fingerprint)


class MemberChanges(Struct, frozen=True):
    pairs: list[tuple[Member, Member]]  # before and after
    removed: list[Member]
    added: list[Member]
    unchanged: list[tuple[Member, Member]]  # the same text, though perhaps in another place
    cut_off: frozenset[tuple[Member, Member]] = frozenset()  # a function, and a part cut from it


def members_of(source: SourceFile, edited: Edited = _EVERYWHERE) -> list[Member]:
    """Those in or beside the edited lines."""
    return list(_members(source.tree.root_node, source.language, b"", edited))


def changed_members(edit: FileDiff) -> MemberChanges:
    hunks = edit.hunks
    old = members_of(
        edit.before,
        [_with_gap_above(edit.before, hunk.old_start, len(hunk.old.keys)) for hunk in hunks],
    )
    new = members_of(
        edit.after,
        [_with_gap_above(edit.after, hunk.new_start, len(hunk.new.keys)) for hunk in hunks],
    )
    _follow_renamed_types(old, new)
    unchanged = _equal_pairs(old, new)
    paired = {member for pair in unchanged for member in pair}
    old, new = ([member for member in side if member not in paired] for side in (old, new))
    by_name: defaultdict[tuple[bytes, bytes], list[Member]] = defaultdict(list)
    for member in new:
        by_name[member.owner, member.name].append(member)
    pairs = _best_pairs(
        [(one, other) for one in old for other in by_name[one.owner, one.name][:_MAX_COMPARED]], 0
    )
    paired = {member for pair in pairs for member in pair}
    old, new = ([member for member in side if member not in paired] for side in (old, new))
    cut_off = frozenset[tuple[Member, Member]]()
    if max(len(old), len(new)) <= _MAX_COMPARED:
        renamed = [
            (one, other)
            for one in old
            for other in new
            if one.value == other.value and not other.wraps(one)
        ]
        pairs += _best_pairs([pair for pair in renamed if _unpack_one_value(*pair)], 0)
        paired = {member for pair in pairs for member in pair}
        renamed = [pair for pair in renamed if paired.isdisjoint(pair)]
        cut_off = frozenset(pair for pair in renamed if _is_cut_off(edit, *pair))
        pairs += _best_pairs([pair for pair in renamed if pair not in cut_off], MIN_LIKENESS)
        paired = {member for pair in pairs for member in pair}
    removed = [member for member in old if member not in paired]
    added = [member for member in new if member not in paired]
    return MemberChanges(pairs, removed, added, unchanged, cut_off)


def _unpack_one_value(old: Member, new: Member) -> bool:
    """As `const { a } = load()` and `const { a, b } = load()` do."""
    if not old.value:
        return False
    fewer, more = sorted((old.statement.target, new.statement.target), key=len)
    return b"," in more and names_in(fewer) < names_in(more)


def _is_cut_off(edit: FileDiff, old: Member, new: Member) -> bool:
    """Whether the new function is like a part of the old one, whose other lines stay in place."""
    if not (old.function and MIN_LIKENESS <= old.likeness(new) < _NEARLY_THE_SAME):
        return False
    kept = [
        edit.line_now(line)
        for line in old.lines
        if line not in edit.changed_lines[False] and edit.before.lexed.keys[line - 1]
        if re.search(rb"\w", edit.before.lines[line - 1])
    ]
    return len(kept) >= _SEVERAL and not any(line in new.lines for line in kept)


def _with_gap_above(source: SourceFile, start: int, count: int) -> tuple[int, int]:
    """A Python function has no closing line, so code after empty lines may still extend it."""
    top = min(start, len(source.lines))
    while top and source.lines[top - 1].lstrip()[:2].rstrip() in (b"", b"#"):
        top -= 1
    return top, start + count


def _follow_renamed_types(old: list[Member], new: list[Member]) -> None:
    before, after = (dict.fromkeys(member.owner for member in side) for side in (old, new))
    gone = [owner for owner in before if owner not in after]
    fresh = [owner for owner in after if owner not in before]
    # The top level is no type, and a type that both versions have was not renamed.
    types = [{each.name for each in side if each.body} for side in (old, new)]
    staying = {b"", *(types[0] & types[1])}
    is_renamed = staying.isdisjoint(owner.rpartition(b".")[2] for owner in gone + fresh)
    if gone and len(gone) == len(fresh) and is_renamed:
        owners = dict(zip(gone, fresh, strict=True))
        for member in old:
            member.owner = owners.get(member.owner, member.owner)


def _equal_pairs(old: list[Member], new: list[Member]) -> list[tuple[Member, Member]]:
    waiting: defaultdict[tuple[bytes, bytes], list[Member]] = defaultdict(list)
    for member in reversed(new):
        waiting[member.owner, member.text].append(member)
    return [(one, equal.pop()) for one in old if (equal := waiting[one.owner, one.text])]


def _best_pairs(
    candidates: list[tuple[Member, Member]], least: float
) -> list[tuple[Member, Member]]:
    pairs, taken = [], set[Member]()
    # Among overloads, one that keeps its header is the same one, wherever its body went.
    ranked = sorted(
        candidates, key=lambda pair: (pair[0].header != pair[1].header, -pair[0].likeness(pair[1]))
    )
    for one, other in ranked:
        is_alike = one.likeness(other) >= least and bool(one.function) == bool(other.function)
        if is_alike and one not in taken and other not in taken:
            pairs.append((one, other))
            taken |= {one, other}
    return pairs


def _members(block: Node, language: Language, owner: bytes, edited: Edited) -> Iterator[Member]:
    vocabulary = language.vocabulary
    # The condition of an `#if` is no member. Its line is compared as tokens.
    conditions = [block.child_by_field_name(field) for field in ("condition", "name")]
    annotations: list[Node] = []
    above = first_line(block)  # where the member before ends
    for node in block.named_children:
        kind = node.type
        if kind in vocabulary.annotations:
            annotations.append(node)
        if kind in vocabulary.annotations or is_comment(node):
            continue
        own_annotations, annotations = annotations, []
        first, above = above, last_line(node)
        if kind in vocabulary.inert or kind in vocabulary.imports or node in conditions:
            continue
        if not _touches(edited, first, above):
            continue
        if kind in vocabulary.blocks or kind.startswith(("preproc_if", "preproc_el", "ERROR")):
            yield from _members(node, language, owner, edited)
            continue
        inner = _function_or_block(node, vocabulary, _WRAPPING)
        is_function = inner is not None and inner.type in vocabulary.functions
        function, body = (inner, None) if is_function else (None, inner)
        if not body and node.descendant_count > MAX_NODES:
            continue
        member = Member(node, language, owner, function, body, own_annotations, edited)
        yield member
        if body:
            yield from _members(body, language, b"%b.%b" % (owner, member.name), edited)


def _function_or_block(node: Node, vocabulary: Vocabulary, depth: int) -> Node | None:
    if node.type in vocabulary.functions or node.type in vocabulary.blocks:
        return node
    if depth and not node.type.startswith(_FLOW):
        for child in reversed(node.named_children[-3:]):
            found = _function_or_block(child, vocabulary, depth - 1)
            # A type's body ends its statement; a block in the middle belongs to a value.
            if found and (
                found.type in vocabulary.functions or found.end_byte >= node.end_byte - 1
            ):
                return found
    return None
