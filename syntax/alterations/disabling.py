"""New code has nothing to undo. So the riskiest branch or result of each function is disabled."""

from collections.abc import Iterator, Set
from functools import cached_property

from msgspec import Struct
from tree_sitter import Node

from faultcast.syntax.alterations.text import Code, Splice, with_condition
from faultcast.syntax.alterations.undoing import Alteration
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.expressions import AND, OR, ORDERINGS
from faultcast.syntax.structure.functions import first_line, last_line
from faultcast.syntax.structure.members import members_of
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_ALTERNATIVES = (Role.ELSE, Role.CATCH, Role.FINALLY)
_RISKY_WORDS = AND | OR | ORDERINGS
_ALREADY_EMPTY = word_set(b"None null nil NULL nullptr undefined false False 0 Ok(())")


class Disabling(Struct, frozen=True, dict=True):
    code: Code
    statement: Statement  # an `if`, or the statement that gives the function's result
    ways: list[list[Splice]]

    @cached_property
    def alterations(self) -> list[Alteration]:
        return [
            Alteration(text, how="disabled")
            for text in map(self.code.with_splices, self.ways)
            if text
        ]


def disablings(code: Code, lines: tuple[int, int], written: Set[int]) -> Iterator[Disabling]:
    """One for each function within these lines that has a branch or a result on a written line."""
    first, last = lines
    for member in members_of(code.source, [(first - 1, last)]):
        is_inside = first <= last_line(member.node) and first_line(member.node) <= last
        if member.function and is_inside and not member.node.has_error:
            header, *body = member.statement.walk()
            statements = [statement for statement in body if statement.start in written]
            found = _branch(code, statements) or _result(code, statements, header, member.function)
            if found:
                yield found


def _branch(code: Code, statements: list[Statement]) -> Disabling | None:
    branches = [statement for statement in statements if statement.role is Role.IF]
    for branch in sorted(branches, key=_risk, reverse=True):
        if splices := with_condition(code, branch, code.snippets.never):
            return Disabling(code, branch, [splices])
    return None


def _risk(branch: Statement) -> tuple[int, int]:
    """Bounds and compound conditions go wrong most often, and an exit skips all that follows."""
    body = [child for child in branch.children if child.role not in _ALTERNATIVES]
    leaves = any(child.role in EXITS for child in body)
    size = sum(len(inner.words) for child in body for inner in child.walk())
    return sum(word in _RISKY_WORDS for word in branch.words) + leaves, size


def _result(
    code: Code, statements: list[Statement], header: Statement, function: Node
) -> Disabling | None:
    """The longest result that the function computes. A lone name or constant counts least."""
    results = [
        (statement, span)
        for statement in statements
        if (span := _returned(code, statement, header, function))
    ]
    for statement, (start, end) in sorted(results, key=lambda result: -len(result[0].words)):
        result = code.text[start:end]
        if result not in _ALREADY_EMPTY:
            empties = code.snippets.empty_results(function, result)
            if ways := [[Splice(start, end, empty)] for empty in empties]:
                return Disabling(code, statement, ways)
    return None


def _returned(
    code: Code, statement: Statement, header: Statement, function: Node
) -> tuple[int, int] | None:
    """The offsets of the expression that this statement returns from the function itself."""
    node = statement.node
    if any(_is_function(above) for above in statement.ancestors() if above is not header):
        return None
    if statement.role is Role.RETURN and len(statement.words) > 1:
        return statement.tokens[1].start_byte, node.end_byte - code.text_of(node).endswith(b";")
    is_last = code.snippets.returns_last_expression and statement is header.children[-1]
    has_result = function.child_by_field_name("return_type") is not None
    if is_last and has_result and not code.text_of(node).endswith(b";"):
        return node.start_byte, node.end_byte
    return None


def _is_function(statement: Statement) -> bool:
    """A plain statement has statements inside it only if it holds a function, like a callback."""
    return statement.role in (Role.HEADER, Role.PLAIN, Role.RETURN, Role.DEFER)
