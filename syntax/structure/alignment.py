"""Lines up the statements of a member before and after a change.

Equal statements in the same place pair first, then equal ones anywhere, then those that are alike.
A statement with a body pairs before its body does, since `return false` is everywhere.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from msgspec import Struct, field

from faultcast.syntax.structure.expressions import Words, names_in
from faultcast.syntax.structure.statements import EXITS, Role, Statement

MAX_STATEMENTS = 1500
_MAX_PAIRS = 2500  # that are weighed against each other
_MAX_MATCHED = 90_000  # pairs of statements in one block
_ROUNDS = 3  # of nested statements that each changed
# How alike two statements must be: in the same spot, in the same block, and anywhere.
_IN_SPOT, _IN_BLOCK, _ANYWHERE = 0.4, 0.6, 0.7
_MAX_EQUALS = 50  # that are tried as one statement's partner
_SHORT_EXIT = 4  # words of an exit that may be equal to another by chance

Spot = tuple[Statement, Statement | None]  # an old parent, and the last kept statement before


class Alignment(Struct, dict=True):
    old: list[Statement]
    new: list[Statement]
    words: Mapping[Statement, Words] = field(default_factory=dict)  # as they are compared
    partner: dict[Statement, Statement] = field(default_factory=dict)  # both ways
    changed: list[tuple[Statement, Statement]] = field(default_factory=list)
    moved: list[tuple[Statement, Statement]] = field(default_factory=list)

    @property
    def removed(self) -> list[Statement]:
        return [statement for statement in self.old if statement not in self.partner]

    @property
    def added(self) -> list[Statement]:
        return [statement for statement in self.new if statement not in self.partner]

    @cached_property
    def digest(self) -> dict[Statement, int]:
        """Equal for statements that are equal with all that they hold."""
        digests: dict[Statement, int] = {}
        for statement in reversed([*self.old, *self.new]):
            digests[statement] = hash(
                (self.words[statement], *map(digests.__getitem__, statement.children))
            )
        return digests

    def is_kept(self, statement: Statement) -> bool:
        """Whether its own words are in both versions."""
        other = self.partner.get(statement)
        return other is not None and self.words[other] == self.words[statement]

    def pair(self, one: Statement, other: Statement) -> None:
        self.partner[one], self.partner[other] = other, one
        if self.words[one] != self.words[other]:
            self.changed.append((one, other))

    def spots(self) -> dict[Statement, Spot]:
        """Where each unpaired statement lies, if its parent is paired."""
        spots: dict[Statement, Spot] = {}
        for is_new, side in enumerate((self.old, self.new)):
            for parent in (each for each in side if each.children and each in self.partner):
                home = self.partner[parent] if is_new else parent
                last = None
                for child in parent.children:
                    if child not in self.partner:
                        spots[child] = home, last
                    elif self.partner[child].parent is self.partner[parent]:
                        last = self.partner[child] if is_new else child
        return spots


def align(
    old: list[Statement],
    new: list[Statement],
    words: Mapping[Statement, Words],
    loners: Callable[[Statement], bool],
) -> Alignment:
    """Each list starts with the member itself. `loners` pair only with their equals."""
    found = Alignment(old, new, words)
    _descend(found, old[0], new[0])
    _pair_equal(found, lambda each: bool(each.children and names_in(words[each])))
    for _ in range(_ROUNDS):
        if not _pair_alike(found, lambda each: bool(each.children) and not loners(each)):
            break
    _pair_equal(found, lambda each: not each.children)
    _pair_alike(found, lambda each: not loners(each))
    found.changed.sort(key=lambda pair: pair[1].start)
    return found


def _descend(found: Alignment, before: Statement, after: Statement) -> None:
    pending = [(before, after)]
    while pending:
        one, other = pending.pop()
        found.pair(one, other)
        if one.children and other.children:
            ones, others = (
                [each for each in side.children if each not in found.partner]
                for side in (one, other)
            )
            pairs = _in_order(ones, others, (found.digest, found.words))
            pending += [pair for pair in pairs if _is_else_if(pair[0]) == _is_else_if(pair[1])]


def _is_else_if(statement: Statement) -> bool:
    return statement.role is Role.ELSE and [each.role for each in statement.children] == [Role.IF]


def _in_order(
    ones: list[Statement], others: list[Statement], keys: Sequence[Mapping[Statement, Hashable]]
) -> Iterator[tuple[Statement, Statement]]:
    """Pairs that are equal by the first key, and between those by the next."""
    if not (ones and others and keys):
        return
    first, second = ([keys[0][each] for each in side] for side in (ones, others))
    for is_equal, old, new in runs(first, second):
        if is_equal:
            yield from zip(ones[old], others[new], strict=True)
        else:
            yield from _in_order(ones[old], others[new], keys[1:])


def runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[bool, slice, slice]]:
    """The stretches in which two sequences are equal, and those in which they differ."""
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    rest = shortest - start
    tail = next((at for at in range(rest) if old[-1 - at] != new[-1 - at]), rest)
    old_end, new_end = len(old) - tail, len(new) - tail
    if start:
        yield True, slice(0, start), slice(0, start)
    if 1 < (old_end - start) * (new_end - start) <= _MAX_MATCHED:
        matcher = SequenceMatcher(None, old[start:old_end], new[start:new_end], False)
        for action, a, b, c, d in matcher.get_opcodes():
            yield action == "equal", slice(start + a, start + b), slice(start + c, start + d)
    elif old_end > start or new_end > start:
        yield False, slice(start, old_end), slice(start, new_end)
    if tail:
        yield True, slice(old_end, len(old)), slice(new_end, len(new))


def _pair_equal(found: Alignment, wanted: Callable[[Statement], bool]) -> None:
    rivals, waiting = (
        _by_words(found, filter(wanted, side)) for side in (found.removed, found.added)
    )
    for one in filter(wanted, found.removed) if waiting else ():
        others = [
            each for each in waiting[found.words[one]][:_MAX_EQUALS] if each not in found.partner
        ]
        if one.role in EXITS and len(found.words[one]) <= _SHORT_EXIT:
            others = [each for each in others if _changed_depth(found, one, each)]
        # Of two old statements with one head, the one whose body is there too has the claim.
        unpaired = (
            each for each in rivals[found.words[one]][:_MAX_EQUALS] if each not in found.partner
        )
        claimed = {found.digest[each] for each in unpaired} - {found.digest[one]}
        others = [each for each in others if found.digest[each] not in claimed]
        if others and one not in found.partner:
            other = max(others, key=lambda each: found.digest[each] == found.digest[one])
            waiting[found.words[one]].remove(other)
            _descend(found, one, other)
            found.moved.append((one, other))


def _by_words(found: Alignment, side: Iterable[Statement]) -> defaultdict[Words, list[Statement]]:
    groups: defaultdict[Words, list[Statement]] = defaultdict(list)
    for statement in side:
        groups[found.words[statement]].append(statement)
    return groups


def _changed_depth(found: Alignment, one: Statement, other: Statement) -> bool:
    """Whether the same block holds both, and one of them directly."""
    homes = [
        next(each for each in side.ancestors() if each in found.partner) for side in (one, other)
    ]
    is_direct = one.parent is homes[0] or other.parent is homes[1]
    return is_direct and found.partner[homes[0]] is homes[1]


def _pair_alike(found: Alignment, wanted: Callable[[Statement], bool]) -> bool:
    ones, others = (list(filter(wanted, side)) for side in (found.removed, found.added))
    if not (ones and others):
        return False
    spots = found.spots()
    rivals = [Counter((spots.get(each), _sort(each)) for each in side) for side in (ones, others)]
    names = {each: names_in(found.words[each]) for each in (*ones, *others)}
    scored = []
    for one, other in _candidates(ones, others, spots):
        spot = spots.get(one)
        in_spot = spot is not None and spot == spots.get(other)
        in_block = one.parent is not None and found.partner.get(one.parent) is other.parent
        if not in_block and one in spots and other in spots:
            continue  # in two blocks that both stay
        likeness = _likeness(found, one, other, _dice(names[one], names[other]), in_spot)
        is_alone = in_spot and all(counts[spot, _sort(one)] == 1 for counts in rivals)
        least = _IN_SPOT if in_spot else _IN_BLOCK if in_block else _ANYWHERE
        if likeness >= least or (is_alone and _may_differ_wholly(one, other)):
            scored.append((likeness + in_spot / 4, one, other))
    for _, one, other in sorted(scored, key=lambda each: -each[0]):
        if one not in found.partner and other not in found.partner:
            _descend(found, one, other)
            if one not in spots or spots[one] != spots.get(other):
                found.moved.append((one, other))
    return bool(scored)


def _sort(statement: Statement) -> Role:
    return Role.RETURN if statement.role in EXITS else statement.role


def _candidates(
    ones: list[Statement], others: list[Statement], spots: Mapping[Statement, Spot]
) -> Iterator[tuple[Statement, Statement]]:
    """Those of one sort. Among very many, only those in the same spot."""
    is_crowded = len(ones) * len(others) > _MAX_PAIRS
    groups: defaultdict[Hashable, tuple[list[Statement], ...]] = defaultdict(lambda: ([], []))
    for is_new, side in enumerate((ones, others)):
        for statement in side:
            groups[_sort(statement), is_crowded and spots.get(statement)][is_new].append(statement)
    for old, new in groups.values():
        if len(old) * len(new) <= _MAX_PAIRS:
            yield from ((one, other) for one in old for other in new)


def _dice(one: set[bytes] | set[int], other: set[bytes] | set[int]) -> float:
    return 2 * sum(word in other for word in one) / (len(one) + len(other) or 1)


def _likeness(
    found: Alignment, one: Statement, other: Statement, by_names: float, in_spot: bool
) -> float:
    before, after = found.words[one], found.words[other]
    if one.children and other.children:
        by_body = _dice(_body(found, one, in_spot), _body(found, other, in_spot))
        if one.role is Role.CASE:  # its label is all that a case is
            return by_body if in_spot else 0
        by_names = max(by_names, by_body) + min(by_names, by_body) / 2
    if one.target and other.target:
        ends = before.index(b"=") if b"=" in before else len(one.target)
        if before[:ends] == after[:ends]:
            return _ANYWHERE + by_names / 2
        if len(one.target) > 1 and b"=" in after and before[ends:] == after[after.index(b"=") :]:
            return 1
        return 0 if one.is_declaration or other.is_declaration else by_names * 0.8
    if one.role is Role.PLAIN and b"(" in before:
        opening = before.index(b"(") + 1
        return max(by_names, _IN_SPOT) + 0.1 if before[:opening] == after[:opening] else by_names
    return by_names


def _body(found: Alignment, statement: Statement, with_short_exits: bool) -> set[int]:
    return {
        found.digest[child]
        for child in statement.children
        if with_short_exits or child.role not in EXITS or len(child.words) > _SHORT_EXIT
    }


def _may_differ_wholly(one: Statement, other: Statement) -> bool:
    """The only `return` or call in one spot is the same one, however much it changed."""
    if one.role is Role.PLAIN:
        return not any(each.target or each.is_declaration or each.children for each in (one, other))
    return one.role in EXITS and (
        one.role is other.role or b"break" not in (*one.words, *other.words)
    )
