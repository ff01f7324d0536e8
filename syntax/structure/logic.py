"""Conditions as truth tables, so that two ways to write the same one are equal.

A table is an integer with one bit for each way in which the plain tests can turn out.
"""

from functools import cache
from itertools import combinations, pairwise

from msgspec import Struct, field

from faultcast.syntax.structure.expressions import (
    AND,
    EQUALITIES,
    LEVEL_OF,
    LEVELS,
    OR,
    ORDERINGS,
    Words,
    holds,
    loosest,
    names_in,
    outermost,
    split,
    unwrapped,
)

MAX_TESTS = 13
ALWAYS = (1 << (1 << MAX_TESTS)) - 1
_COMPARISONS = EQUALITIES | ORDERINGS


class TooManyTests(Exception):
    pass


@cache
def _column(number: int) -> int:
    table, width = (1 << (1 << number)) - 1, 2 << number
    while width < 1 << MAX_TESTS:
        table, width = table | table << width, 2 * width
    return table


class Tables(Struct):
    numbers: dict[Words, int] = field(default_factory=dict)
    asked: list[Words] = field(default_factory=list)  # the tests, in the order of the code
    assigned: list[Words] = field(default_factory=list)  # the targets of the stores so far

    def of(self, condition: Words) -> int:
        words = unwrapped(condition)
        level = loosest(words)
        if level == LEVEL_OF[b"||"]:
            table = 0
            for part in split(words, OR):
                table |= self.of(part)
            return table
        if level == LEVEL_OF[b"&&"]:
            table = ALWAYS
            for part in split(words, AND):
                table &= self.of(part)
            return table
        if words[:1] == (b"not",) or (words[:1] == (b"!",) and level == len(LEVELS)):
            return ALWAYS ^ self.of(words[1:])
        if len(words) == 1 and words[0].lower() in (b"true", b"false"):
            return ALWAYS * (words[0].lower() == b"true")
        test, is_negated = _positive(words) if level > LEVEL_OF[b"&&"] else (words, False)
        # After a store to one of its variables, the same words are another test.
        if stores := sum(holds(test, target) for target in self.assigned):
            test = (*test, b"%d" % stores)
        self.asked.append(test)
        if (number := self.numbers.setdefault(test, len(self.numbers))) >= MAX_TESTS:
            raise TooManyTests
        return _column(number) ^ (ALWAYS * is_negated)

    def take_asked(self) -> list[Words]:
        asked, self.asked = list(dict.fromkeys(self.asked)), []
        return asked


def _positive(test: Words) -> tuple[Words, bool]:
    """`a != b` is `a == b` negated, and `a >= b` is `a < b` negated."""
    if (at := next(outermost(test, (b"not",)), None)) is not None:
        return test[:at] + test[at + 1 :], True
    places = list(outermost(test, _COMPARISONS))
    if len(places) != 1:
        return test, False
    left, sign, right = test[: places[0]], test[places[0]], test[places[0] + 1 :]
    if sign in EQUALITIES:
        return (*min(left, right), b"=" + sign[1:], *max(left, right)), sign[:1] == b"!"
    if sign in (b">", b"<="):
        left, right = right, left
    return (*left, b"<", *right), sign[1:] == b"="


def keeps_order(old: list[Words], new: list[Words]) -> bool:
    """Whether all tests whose order can matter are made in the same order.

    One test may protect another, as a test for null or for an error does, and a call may act.
    """
    place = {test: at for at, test in enumerate(new)}
    return not any(
        place[one] > place[other]
        and (names_in(one) & names_in(other) or b"(" in one + other or may_fail(other))
        for one, other in combinations([test for test in old if test in place], 2)
    )


def may_fail(test: Words) -> bool:
    """Whether it divides, or looks inside a variable."""
    return test[:1] == (b"*",) or any(
        word in (b"[", b"/", b"%") or (word in (b".", b"->") and _is_variable(owner))
        for owner, word in pairwise(test)
    )


def _is_variable(word: bytes) -> bool:
    return word not in (b"self", b"this") and not word[:1].isupper()


def relation(old: Words, new: Words, *, is_value: bool = False) -> bool | None:
    """True if two conditions are the same, False if they are opposites, and else None.

    As a value, `a or b` differs from `b or a`.
    """
    tables = Tables()
    try:
        before, asked = tables.of(old), tables.take_asked()
        after = tables.of(new)
    except TooManyTests:
        return None
    if before == after:
        now = tables.take_asked()
        return True if (asked == now if is_value else keeps_order(asked, now)) else None
    return False if before == ALWAYS ^ after else None
