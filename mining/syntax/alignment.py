"""Lines up the statements of a member before and after a change."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from faultcast.mining.syntax.statements import Role, Statement

MAX_STATEMENTS = 1500
_MAX_PAIRS = 2500  # compared within one gap
_MIN_LIKENESS = 0.5

Words = tuple[bytes, ...]


@dataclass
class Alignment:
    old: list[Statement]
    new: list[Statement]
    partner: dict[Statement, Statement] = field(default_factory=dict)  # both ways
    changed: list[tuple[Statement, Statement]] = field(default_factory=list)
    moved: list[tuple[Statement, Statement]] = field(default_factory=list)

    @property
    def removed(self) -> list[Statement]:
        return [statement for statement in self.old if statement not in self.partner]

    @property
    def added(self) -> list[Statement]:
        return [statement for statement in self.new if statement not in self.partner]

    def pair(self, one: Statement, other: Statement) -> None:
        self.partner[one], self.partner[other] = other, one


def align(before: Statement, after: Statement, words_of: Callable[[Statement], Words]) -> Alignment:
    """Statements are equal if their words are, as `words_of` spells them."""
    found = Alignment(list(before.walk()), list(after.walk()))
    old, new = found.old[1:], found.new[1:]
    if max(len(old), len(new)) > MAX_STATEMENTS:
        return Alignment([], [])
    words = {it: words_of(it) for it in (*found.old, *found.new)}
    gaps = []
    matcher = SequenceMatcher(None, [words[it] for it in old], [words[it] for it in new], False)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        ones, others = old[old_start:old_end], new[new_start:new_end]
        if action == "equal":
            for pair in zip(ones, others, strict=True):
                found.pair(*pair)
        else:
            gaps.append((ones, others))
    found.pair(before, after)
    if words[before] != words[after]:
        found.changed.append((before, after))
    waiting: defaultdict[Words, list[Statement]] = defaultdict(list)
    for other in reversed(found.added):
        waiting[words[other]].append(other)
    for one in found.removed:
        if waiting[words[one]]:
            found.pair(one, other := waiting[words[one]].pop())
            found.moved.append((one, other))
    for ones, others in gaps:
        _pair_alike(found, ones, others, words)
    found.changed.sort(key=lambda pair: pair[1].start)
    return found


def _pair_alike(
    found: Alignment, ones: list[Statement], others: list[Statement], words: dict[Statement, Words]
) -> None:
    ones, others = ([it for it in side if it not in found.partner] for side in (ones, others))
    if len(ones) * len(others) > _MAX_PAIRS:
        return
    scored = []
    for one in ones:
        rivals = [other for other in others if other.role is one.role]
        is_alone = len(rivals) == 1 == sum(it.role is one.role for it in ones)
        for other in rivals:
            likeness = _likeness(words[one], words[other])
            # The only `if` or `return` on each side is the same one, however much it changed.
            if likeness >= _MIN_LIKENESS or (is_alone and _may_differ_wholly(found, one, other)):
                scored.append((likeness, one, other))
    for _, one, other in sorted(scored, key=lambda each: -each[0]):
        if one not in found.partner and other not in found.partner:
            found.pair(one, other)
            found.changed.append((one, other))


def _likeness(one: Words, other: Words) -> float:
    """Names count, and punctuation hardly."""
    first, second = (
        {word for word in side if word[:1].isalnum() or word[:1] in b"_\"'"}
        for side in (one, other)
    )
    same_start = (
        one[:2] == other[:2]
        and one[1:2] in ((b"=",), (b"(",))
        and one[0] not in (b"if", b"for", b"while")
    )
    return max(2 * len(first & second) / (len(first) + len(second) or 1), 0.5 * same_start)


def _may_differ_wholly(found: Alignment, one: Statement, other: Statement) -> bool:
    if one.children:
        return any(found.partner.get(child) in other.children for child in one.children)
    same_place = one.parent is not None and found.partner.get(one.parent) is other.parent
    return same_place and one.role is Role.RETURN
