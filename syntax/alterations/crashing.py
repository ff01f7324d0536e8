"""Plants crashes in a file. If the tests still pass, they reach none of them."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.alterations.text import Code, Splice, is_alternative
from faultcast.syntax.structure.functions import first_line, last_line
from faultcast.syntax.structure.statements import Role, Statement, is_comment

_AT_COMPILE_TIME = (b"constexpr", b"consteval", b"const fn", b"const unsafe fn")
_MUST_COME_FIRST = ("explicit_constructor_invocation",)
_NOT_RUN_IN_ORDER = (Role.HEADER, Role.ANNOTATION, Role.CASE)


class Crashing(Struct, frozen=True):
    text: bytes
    bodies: list[range]  # the lines that cannot run without a crash

    def guards(self, first: int, last: int) -> bool:
        return any(first in body and last in body for body in self.bodies)


class Probe(Struct, frozen=True):
    """A file with one crash, which shows whether the tests reach that place."""

    text: bytes
    place: Literal["line", "branch", "exit"]  # An exit is a branch that only returns or jumps.


def with_crashes(code: Code, at_top_level: bool = False) -> Crashing | None:
    """With `at_top_level`, loading the file crashes too, in a language where loading runs code."""
    crash, splices, bodies = code.snippets.crash, [], []
    for function, first in _first_statements(code):
        splices.append(_crash_before(code, first))
        bodies.append(range(first_line(first), last_line(function) + 1))
    if at_top_level and code.snippets.runs_top_level:
        splices.append(Splice(len(code.text), len(code.text), b"\n" + crash + b"\n"))
    text = code.with_splices(splices)
    return Crashing(text, bodies) if text else None


def probe_of(code: Code, statement: Statement, *, is_new: bool) -> Probe | None:
    """A crash at this statement. In a new `if`, the crash goes into the branch."""
    vocabulary = code.source.language.vocabulary
    place: Literal["line", "branch", "exit"] = "line"
    if is_new and statement.role is Role.IF and statement.children:
        # A statement before the end of the condition belongs to a callback.
        first = statement.children[0]
        if first.node.start_byte > statement.tokens[-1].start_byte and not is_alternative(first):
            statement = first
            place = "exit" if first.role in (Role.RETURN, Role.JUMP) else "branch"
    node = statement.node
    crash = _crash_before(code, node)
    if statement.parent is None or statement.role in _NOT_RUN_IN_ORDER or is_alternative(statement):
        return None
    if node.type in vocabulary.functions:  # JavaScript can call it without passing this place.
        return None
    if not (node.parent and node.parent.type in vocabulary.blocks):
        if place == "line":
            return None
        crash = crash._replace(
            end=node.end_byte, text=b"{ %b%b }" % (crash.text, code.text_of(node))
        )
    text = code.with_splices([crash])
    return Probe(text, place) if text else None


def _crash_before(code: Code, statement: Node) -> Splice:
    crash, start = code.snippets.crash, statement.start_byte
    indent = code.indent_at(start)
    starts_line = code.text[:start].endswith(b"\n" + indent)
    gap = b"\n" + indent if starts_line else b" " if crash.endswith((b";", b"}")) else b"; "
    return Splice(start, start, crash + gap)


def _first_statements(code: Code) -> Iterator[tuple[Node, Node]]:
    vocabulary = code.source.language.vocabulary
    pending = [code.source.tree.root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type not in vocabulary.functions or node.has_error:
            continue
        body = next((child for child in node.children if child.type in vocabulary.blocks), None)
        if body is None:
            continue
        header = code.text[node.start_byte : body.start_byte]
        first = _first_statement(body, vocabulary.blocks)
        if first and not any(word in header for word in _AT_COMPILE_TIME):
            yield node, first


def _first_statement(block: Node, blocks: frozenset[str]) -> Node | None:
    for child in block.named_children:
        if child.type in blocks:
            return _first_statement(child, blocks)
        if not is_comment(child) and child.type not in _MUST_COME_FIRST:
            is_expression_body = block.children[0].type == "="
            return None if is_expression_body or child.type.startswith("preproc") else child
    return None
