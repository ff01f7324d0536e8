"""Under which conditions each statement runs, before and after a change.

Where that stays the same, branches were only rearranged: merged, split, flipped, turned into
guards or into `?:`. Only the `if`s that hold an edit are followed.
"""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from itertools import combinations, pairwise

from msgspec import Struct, field

from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import (
    AND,
    OR,
    Words,
    assignment_at,
    calls,
    is_name,
    outermost,
    split,
    unwrapped,
)
from faultcast.syntax.structure.logic import ALWAYS, Tables, TooManyTests, keeps_order
from faultcast.syntax.structure.statements import EXITS, Role, Statement

Effect = tuple[Hashable, Hashable]  # where a statement is, but for `if`s, and what it does
_ANSWERS = {(b"return", word) for word in (b"true", b"false", b"True", b"False")}
_ALTERNATIVES = (Role.CATCH, Role.FINALLY, Role.ELSE, Role.CASE)
_IMPLIED = {Role.HEADER: (b"return",), Role.LOOP: (b"continue",)}  # at the end of its body


def tested(words: Words) -> Words:
    """The condition in the spelled words of an `if` or `while`."""
    return unwrapped(words[1:-1] if words[-1:] == (b":",) else words[1:])


class _Side(Struct):
    effects: list[Effect] = field(default_factory=list)
    # For each effect, when it runs at least once, when at least twice, and so on.
    runs: dict[Effect, list[int]] = field(default_factory=dict)
    own: dict[Statement, slice] = field(default_factory=dict)  # of `effects`
    skipped: dict[Statement, slice] = field(default_factory=dict)  # by an exit in it
    tests: list[Words] = field(default_factory=list)  # in the order of the code
    tests_of: dict[Statement, list[Words]] = field(default_factory=dict)  # each `if`

    def add(self, effect: Effect, when: int) -> None:
        counts = pairwise([ALWAYS, *self.runs.get(effect, ()), 0])
        self.runs[effect] = [table for fewer, same in counts if (table := same | (fewer & when))]
        self.effects.append(effect)


class Reach(Struct, dict=True):
    found: Alignment
    _tables: Tables = field(default_factory=Tables)

    def is_settled(self, statement: Statement) -> bool:
        """Whether all that it does or decides happens just when it did before."""
        if any(inner.is_skimmed or self._has_own_call(inner) for inner in statement.walk()):
            return False
        if statement.parent and self.found.words[statement] in _IMPLIED.values():
            statement = statement.parent if statement.parent.role is Role.IF else statement
        for side, other in (self._sides, self._sides[::-1]) if self._sides else ():
            if statement in side.own:
                later = side.effects[side.skipped.get(statement, slice(0))]
                effects = side.effects[side.own[statement]]
                effects += [effect for effect in later if effect in other.runs]
                return bool(effects) and all(
                    side.runs[effect] == other.runs.get(effect) and effect not in self._reordered
                    for effect in effects
                )
        return False

    def is_choice(self, statement: Statement) -> bool:
        """Whether it holds a branch of its own, as `return a ? b : c` does."""
        words = self.found.words[statement]
        return not statement.children and (_choice(words) is not None or self._is_answer(words))

    def _has_own_call(self, statement: Statement) -> bool:
        """A call in a condition may act, so the other version must make it too."""
        return any(
            any(calls(test)) and test not in other.tests
            for side, other in zip(self._sides, self._sides[::-1], strict=True)
            for test in side.tests_of.get(statement, ())
        )

    @cached_property
    def _sides(self) -> tuple[_Side, ...]:
        sides = _Side(), _Side()
        try:
            for side, statements in zip(sides, (self.found.old, self.found.new), strict=True):
                self._tables.assigned.clear()
                self._region(side, statements[0], ALWAYS, None)
                side.tests = self._tables.take_asked()
        except TooManyTests:
            return ()
        return sides if keeps_order(sides[0].tests, sides[1].tests) else ()

    @cached_property
    def _reordered(self) -> set[Effect]:
        """The effects that changed places with another which runs in some of the same cases."""
        old, new = (
            [effect for effect, count in Counter(side.effects).items() if count == 1]
            for side in self._sides
        )
        place = {effect: at for at, effect in enumerate(new)}
        when = {effect: runs[0] for effect, runs in self._sides[0].runs.items() if runs}
        shared = [effect for effect in old if effect in place and effect in when]
        return {
            effect
            for one, other in combinations(shared, 2)
            if place[one] > place[other] and when[one] & when[other]
            for effect in (one, other)
        }

    @cached_property
    def _answers_yes_or_no(self) -> bool:
        return not _ANSWERS.isdisjoint(self.found.words.values())

    @cached_property
    def _old(self) -> set[Statement]:
        return set(self.found.old)

    def _is_answer(self, words: Words) -> bool:
        if not (words[:1] == (b"return",) and words[1:] and self._answers_yes_or_no):
            return False
        if words in _ANSWERS or not self.found.new[0].habits.is_dynamic:
            return True
        # A bare variable may hold any value, which `return true` would not give.
        return not any(map(_is_variable, split(unwrapped(words[1:]), AND | OR)))

    def _region(self, side: _Side, owner: Statement, when: int, place: Hashable) -> None:
        leaving: list[Statement] = []
        when = self._block(side, owner.children, when, place, leaving)
        if owner.role in _IMPLIED:
            side.add((place, _IMPLIED[owner.role]), when)
        for branch in leaving:
            side.skipped[branch] = slice(side.own[branch].stop, len(side.effects))

    def _block(
        self,
        side: _Side,
        statements: list[Statement],
        when: int,
        place: Hashable,
        leaving: list[Statement],
    ) -> int:
        """Returns when the end of the block is reached."""
        found, entered = self.found, when
        for statement in statements:
            # A handler or a label is reached from elsewhere, whatever stands before it.
            if not when or statement.role in _ALTERNATIVES:
                when = entered
            start, other = len(side.effects), found.partner.get(statement)
            is_intact = other is not None and found.digest[other] == found.digest[statement]
            before = other if other and statement not in self._old else statement
            if statement.children and is_intact:
                side.add((place, found.digest[statement]), when)
            elif statement.role is Role.IF and statement.children:
                after = self._branch(side, statement, when, place, leaving)
                if after != when:
                    leaving.append(statement)
                when = after
            elif statement.children:
                side.add((place, found.words[before]), when)
                self._region(side, statement, when, (place, found.words[before]))
            elif self.is_choice(statement):
                self._choose(side, found.words[statement], when, place)
            else:
                is_rewritten = other is not None and not self.is_choice(other)
                side.add((place, found.words[before if is_rewritten else statement]), when)
            side.own[statement] = slice(start, len(side.effects))
            for each in statement.walk() if is_intact else (statement,):
                if each.target and not each.is_declaration:
                    self._tables.assigned.append(
                        found.words[each][: assignment_at(found.words[each])]
                    )
            if statement.role in EXITS:
                when = 0
        return when

    def _branch(
        self, side: _Side, branch: Statement, when: int, place: Hashable, leaving: list[Statement]
    ) -> int:
        others = [
            child
            for child in branch.children
            if child.role is Role.ELSE or child.words[:1] == (b"elif",)
        ]
        after = 0
        for arm in (branch, *others):
            start, is_else = len(side.effects), arm.role is Role.ELSE
            first_test = len(self._tables.asked)
            taken = when & (ALWAYS if is_else else self._tables.of(tested(self.found.words[arm])))
            side.tests_of[arm] = self._tables.asked[first_test:]
            body = [child for child in arm.children if child not in others]
            after |= self._block(side, body, taken, place, leaving)
            when ^= taken
            side.own[arm] = slice(start, len(side.effects))
        return after | when

    def _choose(self, side: _Side, words: Words, when: int, place: Hashable) -> None:
        if choice := _choice(words):
            start, condition, first, second = choice
            taken = when & self._tables.of(condition)
            self._choose(side, start + unwrapped(first), taken, place)
            self._choose(side, start + unwrapped(second), when ^ taken, place)
        elif self._is_answer(words):
            taken = when & self._tables.of(words[1:])
            for answer, answered in ((True, taken), (False, when ^ taken)):
                if answered:
                    side.add((place, answer), answered)
        else:
            side.add((place, words), when)


def _is_variable(words: Words) -> bool:
    return set(words[1::2]) <= {b"."} and all(map(is_name, words[::2]))


def _choice(words: Words) -> tuple[Words, Words, Words, Words] | None:
    """For `x = a ? b : c`: `x =`, the condition, and the two values."""
    at = 0 if words[:1] == (b"return",) else assignment_at(words)
    if at is None or not (b"?" in words or b"else" in words):
        return None
    start, value = words[: at + 1], words[at + 1 :]
    places = list(outermost(value, (b"?", b":", b"if", b"else")))
    if len(places) < 2:
        return None
    first, second = places[:2]
    parts = value[:first], value[first + 1 : second], value[second + 1 :]
    if (value[first], value[second]) == (b"?", b":"):
        return start, *parts
    if (value[first], value[second]) == (b"if", b"else"):
        return start, parts[1], parts[0], parts[2]
    return None
