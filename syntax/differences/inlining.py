"""Proves that code went into a function, or came out of one, without a slip on the way.

Each call is replaced by its function's body, with the arguments in place of the parameters. The
code that stood at the call must then be found there word for word, and in its order.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.naming import declared_in
from faultcast.syntax.differences.signatures import arguments_at
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import runs
from faultcast.syntax.structure.expressions import LEVEL_OF, Words, assignment_at, calls
from faultcast.syntax.structure.members import Member
from faultcast.syntax.structure.reach import tested
from faultcast.syntax.structure.spelling import Spelling
from faultcast.syntax.structure.statements import Role, Statement

_MAX_DEPTH = 3  # of functions that call each other
_RECEIVERS = (b"self", b"this", b"cls")
_OPERATORS = {b"!", *(word for word, level in LEVEL_OF.items() if level >= LEVEL_OF[b"??"])}
_RENAMED = b"\2"  # stands for a local variable that has another name in the other place


def not_found_again(
    pair: MemberPair,
    moved: Sequence[Statement],
    callers: Sequence[Statement],
    around: Surroundings,
    is_new: bool,
) -> list[Statement]:
    """Those of `moved` whose code is not what `callers`, on the side `is_new`, now run."""
    moved, callers = (sorted(side, key=attrgetter("start")) for side in (moved, callers))

    def missing(spell: Callable[[Statement], Words]) -> Iterator[Statement]:
        own_names = {word for each in moved for word in spell(each)}
        inlined = [
            word
            for caller in callers
            for word in _inlined(spell(caller), own_names, around, is_new, _MAX_DEPTH)
        ]
        renamed = {name for each in moved for name in declared_in(each)} - set(inlined)
        text, start = _joined(inlined), 0
        for statement in moved:
            core = _core(statement, pair.found.partner.get(statement), spell)
            at = _find(text, [_RENAMED if word in renamed else word for word in core], start)
            if at is None:
                yield statement
            start = at or start

    # A variable that only one version has may be replaced by its value in the function, or not.
    spellings = pair.found.words.__getitem__, Spelling(pair.file.language.habits).of
    return min((list(missing(spell)) for spell in spellings), key=len)


def _find(text: bytes, words: Sequence[bytes], start: int) -> int | None:
    """Where the words stand, and no operator beside them changes what they mean."""
    if not words:
        return start
    code, at = _joined(words), start
    while (at := text.find(code, at)) >= 0:
        before, after = text[text.rfind(b" ", 0, at) + 1 : at], text[at + len(code) :]
        if _OPERATORS.isdisjoint((before, after.partition(b" ")[0])):
            return at
        at += 1
    return None


def _core(
    statement: Statement, other: Statement | None, spell: Callable[[Statement], Words]
) -> Words:
    """What it computes beyond its other version, without the words that say where that goes."""
    words = spell(statement)
    if other:
        differing = [own for is_equal, own, _ in runs(words, spell(other)) if not is_equal]
        return words[differing[0].start : differing[-1].stop] if differing else ()
    if statement.role is Role.IF:
        return tested(words)
    if statement.role is Role.RETURN and words[2:]:
        return words[1:]
    if statement.role is Role.RETURN:  # a fixed answer often takes another form in a function
        return words if words[1:] and not idioms.is_constant(words[1]) else ()
    at = assignment_at(words) if len(statement.target) == 1 else None
    if at and words[at] == b"=":
        return words[at + 1 :]
    only_declares = statement.is_declaration and not (statement.operator_at or statement.children)
    is_bare = only_declares or statement.role in (Role.JUMP, Role.ELSE)
    return () if is_bare or not idioms.is_work(statement) else words


def _inlined(
    words: Words, kept_names: set[bytes], around: Surroundings, is_new: bool, depth: int
) -> Iterator[bytes]:
    """The words, and after them the bodies of the lone functions that they call."""
    yield from (*words, b";")
    called = list(calls(words))
    named = [word for sign, word in pairwise(words) if sign == b"::" and word not in dict(called)]
    for name, opening in [*called, *((word, 0) for word in named)] if depth else ():
        for function in around.functions(name, is_new):
            arguments = arguments_at(words, opening) if opening else []
            for line in _body(function, arguments, kept_names):
                yield from _inlined(line, kept_names, around, is_new, depth - 1)


def _body(function: Member, arguments: list[Words], kept_names: set[bytes]) -> Iterator[Words]:
    header, *statements = function.statement.walk()
    start = header.words.index(function.name) + 1 if function.name in header.words else 0
    parameters = [name for name in declared_in(header, start) if name not in _RECEIVERS]
    lent = (argument[argument[0] == b"&" :] for argument in arguments)
    values = dict(zip(parameters, lent, strict=False))
    for argument in arguments:
        if argument[0] in parameters and argument[1:2] in ((b"=",), (b":",)):
            values[argument[0]] = argument[2:]
    own_locals = {name for each in statements for name in declared_in(each)} - kept_names
    spelling = Spelling(header.habits, dict.fromkeys(own_locals, _RENAMED), values=values)
    for sign in (b"=>", b"="):  # a body that is one expression
        if not header.has_body and sign in header.words:
            yield spelling.spell(header.words[header.words.index(sign) :])
            break
    yield from map(spelling.of, statements)


def _joined(words: Sequence[bytes]) -> bytes:
    """A function may name its own object where its caller did not."""
    text = b" %b " % b" ".join(words)
    for receiver in _RECEIVERS:
        text = text.replace(b" %b . " % receiver, b" ")
    return text
