"""A syntax tree as statements, which look alike in every language."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from tree_sitter import Node

from faultcast.mining.languages.vocabulary import Vocabulary
from faultcast.mining.syntax.functions import first_line, last_line, text_of


class Role(Enum):
    PLAIN = auto()
    IF = auto()
    ELSE = auto()
    LOOP = auto()
    SWITCH = auto()
    CASE = auto()
    TRY = auto()
    CATCH = auto()
    FINALLY = auto()
    HOLD = auto()  # a lock or a resource, for the length of a block
    DEFER = auto()
    RETURN = auto()
    THROW = auto()
    JUMP = auto()
    HEADER = auto()  # of a function or type
    ANNOTATION = auto()


EXITS = frozenset({Role.RETURN, Role.THROW, Role.JUMP})
_ROLES = {
    word: role
    for role, words in {
        Role.IF: b"if elif",
        Role.ELSE: b"else",
        Role.LOOP: b"for foreach while do loop",
        Role.SWITCH: b"switch when match select",
        Role.CASE: b"case default",
        Role.TRY: b"try",
        Role.CATCH: b"catch except",
        Role.FINALLY: b"finally",
        Role.HOLD: b"synchronized lock with using",
        Role.DEFER: b"defer",
        Role.RETURN: b"return return@",
        Role.THROW: b"throw raise panic bail",
        Role.JUMP: b"break continue goto break@ continue@",
    }.items()
    for word in words.split()
}
_NEED_A_BODY = frozenset({Role.SWITCH, Role.HOLD, Role.LOOP})  # elsewhere their words are names
_BEFORE_A_BODY = frozenset({")", "else", "do"})
_BODY_FIELDS = frozenset({"consequence", "body", "alternative"})
_AFTER_A_LABEL = frozenset({":", "->", "=>", "\n"})


@dataclass(eq=False)
class Statement:
    node: Node
    parent: "Statement | None"
    tokens: list[Node] = field(default_factory=list)  # its own, without those of inner statements
    children: list["Statement"] = field(default_factory=list)
    has_body: bool = False
    known_role: Role | None = None

    @cached_property
    def words(self) -> tuple[bytes, ...]:
        return tuple(map(text_of, self.tokens))

    @cached_property
    def role(self) -> Role:
        role = self.known_role or _ROLES.get(self.words[0] if self.words else b"", Role.PLAIN)
        is_name = self.words[1:2] in ((b".",), (b"=",)) or (
            role in _NEED_A_BODY and not self.has_body
        )
        return Role.PLAIN if is_name and not self.known_role else role

    @property
    def start(self) -> int:
        return first_line(self.tokens[0] if self.tokens else self.node)

    @property
    def end(self) -> int:
        """The last line of its own tokens."""
        return last_line(self.tokens[-1] if self.tokens else self.node)

    def walk(self) -> Iterator["Statement"]:
        pending = [self]
        while pending:
            yield (statement := pending.pop())
            pending += reversed(statement.children)

    def ancestors(self) -> Iterator["Statement"]:
        at = self.parent
        while at:
            yield at
            at = at.parent


def is_comment(node: Node) -> bool:
    """Docstrings count."""
    kind = node.type
    if kind == "expression_statement":
        return (
            node.child_count == 1
            and node.children[0].type == "string"
            and text_of(node).endswith((b'"""', b"'''"))
        )
    return "comment" in kind


def read_statement(
    node: Node, vocabulary: Vocabulary, opens: Callable[[Node], bool] = lambda _: True
) -> Statement:
    """Only the blocks that `opens` accepts have their statements read."""
    return _Reader(vocabulary, opens).statement(node, None)


@dataclass(frozen=True)
class _Reader:
    vocabulary: Vocabulary
    opens: Callable[[Node], bool]

    def statement(self, node: Node, parent: Statement | None) -> Statement:
        statement, kind = Statement(node, parent), node.type
        if parent:
            parent.children.append(statement)
        if kind in self.vocabulary.annotations:
            statement.known_role = Role.ANNOTATION
        elif kind in self.vocabulary.clauses and kind.endswith(("_arm", "_entry")):
            statement.known_role = Role.CASE
        if node.child_count and kind not in self.vocabulary.literals:
            self._take_parts(node, statement)
        else:
            statement.tokens.append(node)
        return statement

    def _take_parts(self, node: Node, statement: Statement) -> None:
        vocabulary, kind = self.vocabulary, node.type
        if kind in vocabulary.functions and not statement.tokens and not statement.parent:
            statement.known_role = Role.HEADER
        is_control, is_clause = kind in vocabulary.controls, kind in vocabulary.clauses
        owner, previous, in_body = statement, "", False
        for at, child in enumerate(node.children):
            child_kind = child.type
            if is_comment(child):
                continue
            if child_kind in vocabulary.blocks:
                self._take_block(child, owner)
            elif is_control and child_kind == "else":
                owner = self.statement(child, statement)
            elif is_control and child_kind == "else_clause":
                self._take_parts(child, statement)
            elif child.is_named and (
                in_body
                or child_kind in vocabulary.clauses
                or child_kind in vocabulary.annotations
                or (
                    is_control
                    and (
                        previous in _BEFORE_A_BODY or node.field_name_for_child(at) in _BODY_FIELDS
                    )
                )
            ):
                owner.has_body |= child_kind not in vocabulary.annotations
                self.statement(child, owner)
            elif child.child_count and child_kind not in vocabulary.literals:
                self._take_parts(child, statement)
            elif child.end_byte > child.start_byte and child_kind not in vocabulary.optional_tokens:
                statement.tokens.append(child)
            previous = child_kind
            ends_label = (
                child_kind in _AFTER_A_LABEL
                or child_kind == "switch_label"
                or kind == "preproc_ifdef"
            )
            in_body = in_body or (is_clause and ends_label and (at > 0 or kind != "preproc_ifdef"))

    def _take_block(self, block: Node, owner: Statement) -> None:
        owner.has_body = True
        for child in block.named_children if self.opens(block) else ():
            if child.type in self.vocabulary.blocks:
                self._take_block(child, owner)
            elif not is_comment(child):
                self.statement(child, owner)
