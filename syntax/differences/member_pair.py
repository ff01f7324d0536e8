"""One member before and after a change, ready to be compared."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.naming import spellings
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import MAX_STATEMENTS, Alignment, Spot, align
from faultcast.syntax.structure.differing_parts import Differ
from faultcast.syntax.structure.expressions import names_in
from faultcast.syntax.structure.members import Member
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.reach import Reach
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_SHORT_EXIT = 3  # words


@dataclass(frozen=True)
class MemberPair:
    member: Member  # as it is now
    found: Alignment
    differ: Differ
    lone: set[Statement]  # they declare a variable that the other version lacks

    @cached_property
    def reach(self) -> Reach:
        return Reach(self.found)

    @cached_property
    def spots(self) -> dict[Statement, Spot]:
        return self.found.spots()

    def does_something(self, statement: Statement) -> bool:
        is_only_kept = statement in self.lone or self._keeps_parameter(statement)
        return idioms.is_action(statement) and not is_only_kept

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

    def is_in_lone_lambda(self, statement: Statement) -> bool:
        """One that its statement gains or loses, which is told as a change to that statement."""
        other = self.found.partner.get(statement.parent) if statement.parent else None
        is_lone = (
            other is not None and other.role in (Role.PLAIN, Role.RETURN) and not other.has_body
        )
        return is_lone and statement.role in (Role.PLAIN, Role.RETURN)

    def _keeps_parameter(self, statement: Statement) -> bool:
        """`this.a = a` comes and goes with the parameter."""
        words, headers = statement.words, (self.found.old[0], self.found.new[0])
        is_store = words[-2:-1] == (b"=",) and self.member.is_constructor
        return is_store and (words[-1] in headers[0].words) != (words[-1] in headers[1].words)

    def most_telling(self, kept: list[Statement], body: list[Statement]) -> Statement | None:
        """Of the statements that a branch's `body` shares with the other version.

        A short exit among others may be equal by chance.
        """
        telling = [
            it
            for it in kept
            if it.role not in EXITS or len(body) == 1 or len(it.words) > _SHORT_EXIT
        ]
        telling.sort(key=lambda it: (not self.does_something(it), it.is_declaration))
        return telling[0] if telling else None

    def gist(self, branch: Statement) -> tuple[str, bool] | None:
        """The first thing that a branch does, quoted, and whether it always does that."""
        body = idioms.body_of(branch)
        pending = body[::-1]
        while pending:
            step = pending.pop()
            is_result = step.role is Role.PLAIN and step is body[-1] and not step.is_declaration
            is_exit = step.role in EXITS and step.words != (b"break",)
            if self.does_something(step) or is_exit or (is_result and step not in self.lone):
                return quoted(step), step.parent is branch
            pending += idioms.body_of(step)[::-1]
        return None


def pair_members(
    old: Member, new: Member, around: Surroundings, imported: set[bytes]
) -> MemberPair | None:
    """None if the member is too long."""
    ones, others = list(old.statement.walk()), list(new.statement.walk())
    if max(len(ones), len(others)) > MAX_STATEMENTS:
        return None
    before, after, lone = spellings(ones, others, new.vocabulary, around, imported)
    words = {it: before.of(it) for it in ones} | {it: after.of(it) for it in others}
    found = align(ones, others, words, lambda it: it in lone and len(it.target) == 1)
    return MemberPair(new, found, Differ(before.spell, after.spell), lone)
