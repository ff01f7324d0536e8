"""A syntax tree as statements, which look alike in every language."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cached_property

from msgspec import Struct, field
from tree_sitter import Node

from faultcast.syntax.languages.habits import Habits
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.structure.expressions import (
    BLOCK,
    CLOSING,
    INERT,
    Span,
    Words,
    assignment_at,
    is_name,
    is_wrapped,
    outermost,
    spans_between,
)
from faultcast.syntax.structure.functions import first_line, last_line, text_of

MAX_NODES = 60_000  # of a function or field that is compared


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
FOR_EACH_WORDS = (b":", b"in", b"of", b"range")  # one stands before the values of such a loop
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
        Role.THROW: b"throw raise",
        Role.JUMP: b"break continue goto break@ continue@",
    }.items()
    for word in words.split()
}
_NEED_A_BODY = frozenset({Role.SWITCH, Role.HOLD, Role.LOOP})  # elsewhere their words are names
_BEFORE_A_BODY = frozenset({")", "else", "do"})
_BODY_FIELDS = frozenset({"consequence", "body", "alternative"})
_ENDINGS = (b";", b",", b"#endif", BLOCK)
_AFTER_A_LABEL = frozenset({":", "->", "=>", "\n"})


class Statement(Struct, eq=False, dict=True):
    node: Node
    parent: "Statement | None"
    language: Language
    tokens: list[Node] = field(default_factory=list)  # its own, without those of inner statements
    words: Words = ()  # one for each token
    children: list["Statement"] = field(default_factory=list)
    has_body: bool = False
    is_skimmed: bool = False  # it has a block whose statements were not read
    known_role: Role | None = None

    @property
    def habits(self) -> Habits:
        return self.language.habits

    @cached_property
    def role(self) -> Role:
        if self.known_role:
            return self.known_role
        words = self.words
        if self.has_body and (words[:1] == (b"async",) or words[1:2] == (b":",)):
            rest = words[1:] if words[0] == b"async" else words[2:]  # or a loop's label
            words = rest or words
        first = words[0] if words else b""
        role = Role.THROW if first in self.habits.throwing_words else _ROLES.get(first, Role.PLAIN)
        is_a_name = words[1:2] in ((b".",), (b"=",)) or (role in _NEED_A_BODY and not self.has_body)
        return Role.PLAIN if is_a_name else role

    @cached_property
    def is_declaration(self) -> bool:
        kind = self.node.type
        return any(
            sign in kind
            for sign in ("declaration", "_item", "definition", "parameters", "_spec", "enum")
        )

    @cached_property
    def operator_at(self) -> int | None:
        """The place of the operator, if it assigns."""
        return assignment_at(self.words) if self.role is Role.PLAIN else None

    @cached_property
    def target(self) -> Words:
        """What it assigns to, without any type or modifier."""
        left = self.words[: self.operator_at or 0]
        type_at = next(outermost(left, (b":",)), None)
        left = tuple(word for word in left[:type_at] if word != INERT)
        is_declared = self.is_declaration or left[:1] == (b"export",)
        if is_declared and left and is_name(left[-1]) and left[-2:-1] != (b",",):
            return left[-1:]
        return left[1:] if left[:1] in ((b"const",), (b"let",), (b"var",), (b"val",)) else left

    @cached_property
    def condition(self) -> Span | None:
        """The words that an `if` or a loop tests."""
        words = self.words
        if self.role not in (Role.IF, Role.LOOP) or len(words) < 2:
            return None
        start = next(outermost(words, (b"if", b"elif", b"while", b"for")), len(words)) + 1
        end = len(words) - (words[-1] == b":")
        if is_wrapped(words[start:end]):
            start, end = start + 1, end - 1
        parts = spans_between(words[start:end], (b";",))
        if start >= end or (words[0] == b"for" and len(parts) < 3 and _is_for_each(words)):
            return None
        test = parts[min(1, len(parts) - 1)]
        return Span(start + test.start, start + test.end)

    @property
    def start(self) -> int:
        return first_line(self.tokens[0] if self.tokens else self.node)

    @property
    def end(self) -> int:
        """The last line of its own tokens."""
        return last_line(self.tokens[-1] if self.tokens else self.node)

    @property
    def own_lines(self) -> set[int]:
        """The lines of its own tokens, without those of the blocks inside it."""
        return {
            line
            for token, word in zip(self.tokens, self.words, strict=True)
            if word != BLOCK
            for line in range(first_line(token), last_line(token) + 1)
        }

    @property
    def opening_text(self) -> bytes:
        """Its source text up to its first block, with the `;` that ends it."""
        own = self.tokens[: self.words.index(BLOCK)] if BLOCK in self.words else self.tokens
        if not own:
            return b""
        start, end = (at - self.node.start_byte for at in (own[0].start_byte, own[-1].end_byte))
        text = text_of(self.node)
        return text[start : end + (text[end : end + 1] == b";")]

    @property
    def is_import(self) -> bool:
        return self.node.type in self.language.vocabulary.imports

    @property
    def is_directive(self) -> bool:
        return self.node.type.startswith("preproc_")

    @property
    def is_garbled(self) -> bool:
        """Whether the grammar failed on the statement itself, and not just on one inside it."""
        is_inside = self.is_skimmed or any(child.node.has_error for child in self.children)
        return self.node.is_error or (self.node.has_error and not is_inside)

    def walk(self) -> Iterator["Statement"]:
        pending = [self]
        while pending:
            statement = pending.pop()
            yield statement
            pending += reversed(statement.children)

    def ancestors(self) -> Iterator["Statement"]:
        at = self.parent
        while at:
            yield at
            at = at.parent


def _is_for_each(words: Words) -> bool:
    return any(word in FOR_EACH_WORDS for word in words)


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
    node: Node, language: Language, opens: Callable[[Node], bool] = lambda _: True
) -> Statement:
    """Only the blocks that `opens` accepts have their statements read."""
    return _Reader(language, opens).statement(node, None)


class _Reader(Struct, frozen=True):
    language: Language
    opens: Callable[[Node], bool]

    def statement(self, node: Node, parent: Statement | None) -> Statement:
        statement = Statement(node, parent, self.language)
        kind, vocabulary = node.type, self.language.vocabulary
        if parent:
            parent.children.append(statement)
        if kind in vocabulary.annotations:
            statement.known_role = Role.ANNOTATION
        elif kind in vocabulary.clauses and kind.endswith(("_arm", "_entry")):
            statement.known_role = Role.CASE
        words: list[bytes] = []
        if kind in vocabulary.literals or not node.child_count:
            statement.tokens.append(node)
            words.append(text_of(node))
        else:
            self._take_parts(node, statement, words)
        while words and words[-1] in _ENDINGS and not self._makes_tuple(statement.tokens[-1]):
            del words[-1], statement.tokens[-1]
        statement.words = tuple(words)
        return statement

    def _makes_tuple(self, token: Node) -> bool:
        """Whether the token is the comma of `(a,)`."""
        holder = token.parent if token.type == "," else None
        is_tuple = holder is not None and holder.type in self.language.vocabulary.tuples
        return is_tuple and holder is not None and [c.type for c in holder.children].count(",") == 1

    def _take_parts(self, node: Node, statement: Statement, words: list[bytes]) -> None:
        vocabulary, kind, tokens = self.language.vocabulary, node.type, statement.tokens
        if kind in vocabulary.functions and not tokens and kind != "arrow_function":
            statement.known_role = Role.HEADER
        is_control, is_clause = kind in vocabulary.controls, kind in vocabulary.clauses
        owner, previous, in_body = statement, "", False
        for at, child in enumerate(node.children):
            child_kind = child.type
            if is_comment(child) or (child_kind in vocabulary.inert and child.is_extra):
                continue
            if child_kind in vocabulary.blocks:
                self._take_block(child, owner)
                if tokens and not in_body and words[-1] != BLOCK:
                    tokens.append(child)
                    words.append(BLOCK)
            elif is_control and child_kind == "else":
                owner = self.statement(child, statement)
            elif is_control and child_kind == "else_clause":
                self._take_parts(child, statement, words)
            elif child.is_named and (
                in_body
                or child_kind in vocabulary.clauses
                or child_kind in vocabulary.annotations
                or (is_control and previous in _BEFORE_A_BODY)
                or (is_control and node.field_name_for_child(at) in _BODY_FIELDS)
            ):
                owner.has_body |= child_kind not in vocabulary.annotations
                self.statement(child, owner)
            elif child_kind in vocabulary.inert or (at and kind in vocabulary.type_assertions):
                if previous in (":", "->") and words:  # it only introduces the type
                    words[-1] = INERT
                tokens.append(child)
                words.append(INERT)
            elif child.child_count and child_kind not in vocabulary.literals:
                self._take_parts(child, statement, words)
            elif (text := text_of(child)).strip() and child_kind != "line_continuation":
                if child_kind == "!is":
                    text = b"!is"  # the node of Kotlin's `!is` leaves out the `!`
                ends_list = text in CLOSING or text == b"->"
                if ends_list and words[-1:] == [b","] and not self._makes_tuple(tokens[-1]):
                    del words[-1], tokens[-1]
                tokens.append(child)
                words.append(b" ".join(text.split()) if child_kind == "jsx_text" else text)
            previous = child_kind
            if is_clause and not in_body and not kind.startswith("catch"):
                in_body = child_kind in _AFTER_A_LABEL or child_kind == "switch_label"
                in_body |= kind == "preproc_else" or (kind == "preproc_ifdef" and at > 0)

    def _take_block(self, block: Node, owner: Statement) -> None:
        owner.has_body = True
        if not self.opens(block):
            owner.is_skimmed = True
            return
        for child in block.named_children:
            if child.type in self.language.vocabulary.blocks:
                self._take_block(child, owner)
            elif not (is_comment(child) or child.type in self.language.vocabulary.inert):
                self.statement(child, owner)
