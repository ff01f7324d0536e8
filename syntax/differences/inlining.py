"""Proves that code went into a function, or came out of one, without a slip on the way.

Each call is replaced by its function's body, with the arguments in place of the parameters. The
code that stood at the call must then be found there word for word, in its order and at its depth.
It must also do nothing that only works in its own function, such as returning from it.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.naming import declared_in
from faultcast.syntax.differences.signatures import RECEIVERS, arguments_at
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import runs
from faultcast.syntax.structure.expressions import LEVEL_OF, Words, assignment_at, calls
from faultcast.syntax.structure.members import Member
from faultcast.syntax.structure.reach import tested
from faultcast.syntax.structure.spelling import Spelling
from faultcast.syntax.structure.statements import Role, Statement

_MAX_CALLS = 3  # of functions within each other
_OPERATORS = {b"!", *(word for word, level in LEVEL_OF.items() if level >= LEVEL_OF[b"??"])}
_RENAMED = b"\2"  # stands for a local variable that has another name in the other place

Spell = Callable[[Statement], Words]


class _Line(NamedTuple):
    depth: int  # the number of blocks around it that only its version has
    words: Words


class Inlining(Struct, frozen=True):
    """`callers` stand on the side `is_new`, and `moved` on the other."""

    pair: MemberPair
    moved: Sequence[Statement]
    callers: Sequence[Statement]
    around: Surroundings
    is_new: bool

    def unproven(self) -> list[Statement]:
        """Those of the moved statements that may now do something else."""
        # A variable that only one version has may be replaced by its value in the function, or not.
        spellings = self.pair.found.words.__getitem__, Spelling(self.pair.file.language.habits).of
        missing = min((set(self._missing(spell)) for spell in spellings), key=len)
        return [each for each in self.moved if each in missing or self._needs_its_place(each)]

    def _missing(self, spell: Spell) -> Iterator[Statement]:
        partners = self.pair.found.partner
        own_names = {word for each in self.moved for word in spell(each)}
        lines = [
            line
            for caller in sorted(self.callers, key=attrgetter("start"))
            for line in self._inlined(_Line(self._depth(caller), spell(caller)), own_names)
        ]
        renamed = {name for each in self.moved for name in declared_in(each)}
        renamed -= {word for line in lines for word in line.words}
        texts, start = [_joined(line.words) for line in lines], 0
        for statement in sorted(self.moved, key=attrgetter("start")):
            if not (core := _core(statement, partners.get(statement), spell)):
                continue
            code = _joined([_RENAMED if word in renamed else word for word in core])
            depth = self._depth(statement)
            places = (at for at in range(start, len(lines)) if lines[at].depth == depth)
            found = next((at for at in places if _stands_in(texts[at], code)), None)
            if found is None:
                yield statement
            start = found or start

    def _depth(self, statement: Statement) -> int:
        partners = self.pair.found.partner
        return len(list(takewhile(lambda above: above not in partners, statement.ancestors())))

    def _inlined(self, line: _Line, kept: set[bytes], room: int = _MAX_CALLS) -> Iterator[_Line]:
        """The line, and after it the bodies of the lone functions that it calls."""
        yield line
        words = line.words
        called = list(calls(words))
        named = [word for sign, word in pairwise(words) if sign == b"::"]
        called += [(word, 0) for word in named if word not in dict(called)]
        for name, opening in called if room else ():
            for function in self.around.functions(name, self.is_new):
                arguments = arguments_at(words, opening) if opening else []
                for depth, inner in _body(function, arguments, kept):
                    yield from self._inlined(_Line(line.depth + depth, inner), kept, room - 1)

    def _needs_its_place(self, statement: Statement) -> bool:
        """Whether it acts on its own function in a way for which the calls do not make up."""
        found, callers = self.pair.found, self.callers
        if statement in found.partner:
            return False
        if any(each not in found.partner and idioms.has_lambda(each.words) for each in callers):
            return True  # the call may come later, or never
        if b"await" in statement.words and self.pair.file.language.habits.is_dynamic:
            return all({b"await", b"return"}.isdisjoint(each.words) for each in callers)
        last = (found.new if self.is_new else found.old)[0].children[-1:]
        is_last = any(each.role is Role.RETURN or each in last for each in callers)
        if statement.role is Role.DEFER:
            return not is_last
        if statement.role is Role.RETURN:
            return not (is_last or any(each.target or each.condition for each in callers))
        return self._is_lost_store(statement)

    def _is_lost_store(self, statement: Statement) -> bool:
        """Whether it sets a local variable that the caller still reads, and no longer sets."""
        found, target = self.pair.found, statement.target
        own, other = (found.old, found.new) if self.is_new else (found.new, found.old)
        if len(target) != 1 or any(target[0] in each.target for each in self.callers):
            return False
        later = other[other.index(max(self.callers, key=attrgetter("start"))) + 1 :]
        is_read = any(target[0] in each.words and each.target != target for each in later)
        return is_read and any(target[0] in declared_in(each) for each in own)


def _stands_in(text: bytes, code: bytes) -> bool:
    """Whether the text holds the code, and no operator beside it changes what it means."""
    return any(
        _OPERATORS.isdisjoint((before.rpartition(b" ")[2], after.partition(b" ")[0]))
        for before, after in pairwise(text.split(code))
    )


def _core(statement: Statement, other: Statement | None, spell: Spell) -> Words:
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


def _body(function: Member, arguments: list[Words], kept: set[bytes]) -> Iterator[_Line]:
    """Its own variables keep their names only if those are among `kept`."""
    header, *statements = function.statement.walk()
    start = header.words.index(function.name) + 1 if function.name in header.words else 0
    parameters = [name for name in declared_in(header, start) if name not in RECEIVERS]
    lent = (argument[argument[0] == b"&" :] for argument in arguments)
    values = dict(zip(parameters, lent, strict=False))
    for argument in arguments:
        if argument[0] in parameters and argument[1:2] in ((b"=",), (b":",)):
            values[argument[0]] = argument[2:]
    own_locals = {name for each in statements for name in declared_in(each)} - kept
    spelling = Spelling(header.habits, dict.fromkeys(own_locals, _RENAMED), values=values)
    sign = next((sign for sign in (b"=>", b"=") if sign in header.words), None)
    if sign and not header.has_body:  # its body is one expression
        yield _Line(0, spelling.spell(header.words[header.words.index(sign) :]))
    for statement in statements:
        yield _Line(len(list(statement.ancestors())) - 1, spelling.of(statement))


def _joined(words: Sequence[bytes]) -> bytes:
    """A function may name its own object where its caller did not."""
    text = b" %b " % b" ".join(words)
    for receiver in RECEIVERS:
        text = text.replace(b" %b . " % receiver, b" ")
    return text
