"""One member before and after a change, with its statements lined up."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.naming import spellings
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import MAX_STATEMENTS, Alignment, Spot, align
from faultcast.syntax.structure.differing_parts import Differ
from faultcast.syntax.structure.expressions import BLOCK, calls, names_in
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.members import Member
from faultcast.syntax.structure.reach import Reach
from faultcast.syntax.structure.spelling import Spelling
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_SHORT_EXIT = 3  # words


class MemberPair(Struct, frozen=True, dict=True):
    file: FileDiff
    old: Member
    new: Member
    found: Alignment
    spellings: tuple[Spelling, Spelling]
    lone: set[Statement]  # they declare a variable that the other version lacks

    @cached_property
    def differ(self) -> Differ:
        return Differ(self.spellings[0].spell, self.spellings[1].spell)

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.found)

    @cached_property
    def spots(self) -> dict[Statement, Spot]:
        return self.found.spots()

    def does_something(self, statement: Statement) -> bool:
        is_only_kept = statement in self.lone or self.keeps_parameter(statement)
        return idioms.is_action(statement) and not is_only_kept

    def only_names_a_value(self, statement: Statement) -> bool:
        """Whether it declares a variable for a value that the other version has in place."""
        if statement not in self.lone or len(statement.target) != 1 or idioms.is_cleanup(statement):
            return False
        [name], is_new = statement.target, statement in self.found.new
        side = self.found.new if is_new else self.found.old
        users = [other for other in side[side.index(statement) + 1 :] if name in other.words]
        if name not in self.spellings[is_new].values:
            return False
        if not users:
            return False  # it may be used inside a string
        if all(map(idioms.is_logging, users)):
            return not any(calls(statement.words))
        return any(self.found.is_kept(user) or self.only_names_a_value(user) for user in users)

    def constants_for_literals(self) -> set[bytes]:
        """The constants that only one version has, where the other has their value."""
        names = {name for spelling in self.spellings for name in spelling.constants}
        kept = filter(self.found.is_kept, (*self.found.old, *self.found.new) if names else ())
        return names.intersection(word for statement in kept for word in statement.words)

    def in_place_of(self, statement: Statement, among: Iterable[Statement]) -> list[Statement]:
        """Those of the other version that stand where it does."""
        spot = self.spots.get(statement)
        return [other for other in among if spot and self.spots.get(other) == spot]

    def restates(self, guard: Statement, call: Statement) -> bool:
        """Whether the call checks what the guard tested, in its place."""
        if not (guard.role is Role.IF and idioms.is_validation(call) and idioms.exit_of(guard)):
            return False
        words = self.found.words
        shares_a_name = not names_in(words[guard]).isdisjoint(words[call])
        return shares_a_name and bool(self.in_place_of(guard, [call]))

    def is_same_lambda(self, statement: Statement) -> bool:
        """Whether its lambda has one statement, which the other version writes with no block."""
        words, other = self.found.words, self.found.partner.get(statement)
        if other is None or other.has_body or len(statement.children) != 1:
            return False
        own, body = words[statement], words[statement.children[0]]
        at = own.index(BLOCK) if BLOCK in own else len(own)
        is_returned = body[:1] == (b"return",)
        if statement.habits.is_dynamic and not is_returned:
            return False  # the block drops a result that the caller may wait for
        value = body[is_returned:]
        return (*own[:at], *value, *own[at + 1 :]) == words[other]

    def keeps_parameter(self, statement: Statement) -> bool:
        """`this.a = a` comes and goes with the parameter."""
        words, headers = statement.words, (self.found.old[0], self.found.new[0])
        is_store = words[-2:-1] == (b"=",) and self.new.is_constructor
        return is_store and (words[-1] in headers[0].words) != (words[-1] in headers[1].words)

    def most_telling(self, kept: list[Statement], body: list[Statement]) -> Statement | None:
        """Of the statements that a branch's `body` shares with the other version.

        A short exit among others may be equal by chance.
        """
        telling = [
            each
            for each in kept
            if each.role not in EXITS or len(body) == 1 or len(each.words) > _SHORT_EXIT
        ]
        telling.sort(key=lambda each: (not self.does_something(each), each.is_declaration))
        return telling[0] if telling else None

    def first_effect(self, branch: Statement) -> Statement | None:
        """The first thing that a branch does, which may lie under a further condition."""
        body = idioms.body_of(branch)
        pending = body[::-1]
        while pending:
            step = pending.pop()
            is_result = step.role is Role.PLAIN and step is body[-1] and not step.is_declaration
            is_exit = step.role in EXITS and step.words != (b"break",)
            if self.does_something(step) or is_exit or (is_result and step not in self.lone):
                return step
            pending += idioms.body_of(step)[::-1]
        return None


def pair_members(
    file: FileDiff, old: Member, new: Member, around: Surroundings, imported: set[bytes]
) -> MemberPair | None:
    """None if the member is too long."""
    _skim_alike(file, old.statement, new.statement)
    ones, others = list(old.statement.walk()), list(new.statement.walk())
    if max(len(ones), len(others)) > MAX_STATEMENTS:
        return None
    before, after, lone = spellings(ones, others, around, imported)
    words = {one: before.of(one) for one in ones} | {other: after.of(other) for other in others}
    found = align(ones, others, words, lambda each: each in lone and len(each.target) == 1)
    return MemberPair(file, old, new, found, (before, after), lone)


def _skim_alike(file: FileDiff, old: Statement, new: Statement) -> None:
    """Drops the unchanged statements that were read in only one version of a long function."""
    sides = list(old.walk()), list(new.walk())
    if not any(statement.is_skimmed for side in sides for statement in side):
        return
    lines_now = [
        {each: file.line_now(each.start) for each in sides[0]},
        {each: each.start for each in sides[1]},
    ]
    read_in_both = set(lines_now[0].values()) & set(lines_now[1].values())
    for side, line_now, changed in zip(sides, lines_now, file.changed_lines, strict=True):
        for statement in side:
            kept = [
                child
                for child in statement.children
                if line_now[child] in read_in_both
                or any(not changed.isdisjoint(inner.own_lines) for inner in child.walk())
            ]
            statement.is_skimmed |= len(kept) < len(statement.children)
            statement.children = kept
