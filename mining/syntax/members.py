"""Pairs up the members of a file that a change touches: functions, fields and types' headers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from faultcast.mining.languages.vocabulary import Vocabulary
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.syntax.functions import first_line, last_line, name_node, text_of
from faultcast.mining.syntax.statements import Role, Statement, is_comment, read_statement

_WRAPPING = 4  # how deep a function or a type's body may lie in the statement that declares it
_MIN_LIKENESS = 0.6  # of a renamed member's words
_MAX_COMPARED = 40
_LONG_FUNCTION, _NEAR = 80, 3  # lines


@dataclass(eq=False)
class Member:
    node: Node
    vocabulary: Vocabulary
    owner: bytes  # the names of the types around it
    function: Node | None
    body: Node | None  # a type's, whose members are listed apart
    annotations: list[Node]  # those that stand before it, not in it
    edited: Sequence[tuple[int, int]] = ()  # the file's edited lines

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
        words = self.statement.words  # of a variable: the word before its type or value
        ends = [at for at, word in enumerate(words) if word in (b"=", b":", b":=") and at]
        return words[ends[0] - 1] if ends else b" ".join(words[:3])

    @cached_property
    def statement(self) -> Statement:
        statement = read_statement(self.node, self.vocabulary, self._opens)
        if self.function or self.body:
            statement.known_role = Role.HEADER
        for node in self.annotations:
            statement.children.insert(0, annotation := read_statement(node, self.vocabulary))
            annotation.parent = statement
        return statement

    def _opens(self, block: Node) -> bool:
        """In a long function, a block far from any edit is not worth reading."""
        if self.body or last_line(self.node) - first_line(self.node) < _LONG_FUNCTION:
            return not self.body
        first, last = first_line(block), last_line(block)
        return any(start <= last + _NEAR and first - _NEAR <= end for start, end in self.edited)

    @cached_property
    def _words(self) -> set[bytes]:
        return set(self.text.split())

    def likeness(self, other: "Member") -> float:
        return 2 * len(self._words & other._words) / (len(self._words) + len(other._words) or 1)


@dataclass(frozen=True)
class MemberChanges:
    pairs: list[tuple[Member, Member]]  # before and after
    removed: list[Member]
    added: list[Member]


def changed_members(edit: FileEdit) -> MemberChanges:
    before, after = edit.before, edit.after
    old, new = (
        list(_members(it.tree.root_node, it.language.vocabulary, b"")) for it in (before, after)
    )
    old, new = _without(old, new), _without(new, old)
    for member in old:
        member.edited = [(it.old_start, it.old_start + len(it.old.keys)) for it in edit.hunks]
    for member in new:
        member.edited = [(it.new_start, it.new_start + len(it.new.keys)) for it in edit.hunks]
    by_name: defaultdict[tuple[bytes, bytes], list[Member]] = defaultdict(list)
    for member in new:
        by_name[member.owner, member.name].append(member)
    pairs = _best_pairs(
        [(one, other) for one in old for other in by_name[one.owner, one.name][:_MAX_COMPARED]], 0
    )
    paired = {member for pair in pairs for member in pair}
    old, new = ([member for member in side if member not in paired] for side in (old, new))
    if len(old) <= _MAX_COMPARED >= len(new):
        pairs += _best_pairs([(one, other) for one in old for other in new], _MIN_LIKENESS)
        paired = {member for pair in pairs for member in pair}
    return MemberChanges(pairs, *([m for m in side if m not in paired] for side in (old, new)))


def _without(members: list[Member], others: list[Member]) -> list[Member]:
    equal = Counter((member.owner, member.text) for member in others)
    left = []
    for member in members:
        equal[member.owner, member.text] -= 1
        if equal[member.owner, member.text] < 0:
            left.append(member)
    return left


def _best_pairs(
    candidates: list[tuple[Member, Member]], least: float
) -> list[tuple[Member, Member]]:
    pairs, taken = [], set[Member]()
    for one, other in sorted(candidates, key=lambda pair: -pair[0].likeness(pair[1])):
        is_alike = one.likeness(other) >= least and bool(one.function) == bool(other.function)
        if is_alike and one not in taken and other not in taken:
            pairs.append((one, other))
            taken |= {one, other}
    return pairs


def _members(block: Node, vocabulary: Vocabulary, owner: bytes) -> Iterator[Member]:
    annotations: list[Node] = []
    for node in block.named_children:
        kind = node.type
        if kind in vocabulary.annotations:
            annotations.append(node)
        elif (
            kind in vocabulary.blocks
            or kind.startswith(("preproc_if", "preproc_el"))
            or kind == "ERROR"
        ):
            yield from _members(node, vocabulary, owner)
        elif not is_comment(node):
            inner = _function_or_block(node, vocabulary, _WRAPPING)
            is_function = inner is not None and inner.type in vocabulary.functions
            function, body = (inner, None) if is_function else (None, inner)
            yield (member := Member(node, vocabulary, owner, function, body, annotations))
            annotations = []
            if body:
                yield from _members(body, vocabulary, b"%b.%b" % (owner, member.name))


def _function_or_block(node: Node, vocabulary: Vocabulary, depth: int) -> Node | None:
    if node.type in vocabulary.functions or node.type in vocabulary.blocks:
        return node
    if depth and node.type not in vocabulary.controls:
        for child in reversed(node.named_children[-3:]):
            found = _function_or_block(child, vocabulary, depth - 1)
            # A type's body ends its statement; a block in the middle belongs to a value.
            if found and (
                found.type in vocabulary.functions or found.end_byte >= node.end_byte - 1
            ):
                return found
    return None
