"""Finds the statements that only went elsewhere: into a function, out of one, or into another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Finding, Told, told
from faultcast.syntax.differences.inlining import Inlining
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.records import Harmless, Kind, Trait, described
from faultcast.syntax.differences.signatures import RECEIVERS
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.expressions import (
    ACCESSES,
    AND,
    EQUALITIES,
    OR,
    ORDERINGS,
    Words,
    calls,
    holds,
    is_text,
)
from faultcast.syntax.structure.members import Member, members_of
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.spelling import Spelling, plain
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_TELLING = (
    ORDERINGS
    | EQUALITIES
    | AND
    | OR
    | word_set(
        b"throw raise instanceof null nil None NULL true false True False "
        b"! not + - / % += -= ++ -- await"
    )
)
_MOST = 0.7  # of what a statement does, that is found again if it moved and changed on the way
_MIN_WORDS = 4  # of a statement that is not the same elsewhere by chance
_MIN_PART = 3  # words of a statement that is not a part of another by chance
_MAX_PAIRS = 10_000

Moves = dict[Statement, Told | Harmless]


def note_loose(
    member: Member, statements: Iterable[Statement], around: Surroundings, *, is_new: bool
) -> None:
    """Notes statements that a member gained or lost, in case another member has them."""
    for statement in statements:
        around.loose[is_new].setdefault(_key(statement), []).append(member)


def _key(statement: Statement) -> int:
    """A branch with a telling condition is known by that alone."""
    is_telling = statement.children and any(calls(statement.words))
    inner = [statement] if is_telling else statement.walk()
    return hash(tuple(map(Spelling(statement.habits).of, inner)))


def moved_statements(pair: MemberPair, around: Surroundings) -> Moves:
    found = pair.found
    sides = [
        [*found.removed, *(old for old, _ in found.changed)],
        [*found.added, *(new for _, new in found.changed)],
    ]
    moves: Moves = {}
    callees = _newly_called(pair) if found.removed else []
    for is_new in (False, True):
        side, others = sides[is_new], sides[not is_new]
        is_small = len(side) * len(others) < _MAX_PAIRS
        moves |= _through_calls(pair, side, others, around, not is_new)
        for statement in side:
            if statement in found.partner or statement in moves:
                continue
            if answer := _in_another_member(pair, statement, around, is_new):
                moves[statement] = answer
            elif not is_new and (callee := _callee_with(statement, callees)):
                moves[statement] = _rearranged("left to callee", quoted(statement), callee)
            elif is_small and not is_new and (larger := _holder(pair, statement, others)):
                moves[statement] = told(
                    Kind.CODE_CHANGED, "replaced", quoted(statement), quoted(larger)
                )
    return moves


def _holder(pair: MemberPair, statement: Statement, others: list[Statement]) -> Statement | None:
    """A larger statement that this one became a part of."""
    words = pair.found.words
    larger = (other for other in others if len(words[other]) > len(words[statement]))
    holders = (other for other in larger if holds(words[other], words[statement]))
    return next(holders, None) if len(words[statement]) >= _MIN_PART else None


def _newly_called(pair: MemberPair) -> list[Member]:
    """The other functions of its file that only the member's new version calls."""
    old, new = (
        {name for each in side for name in _own_calls(each.words)}
        for side in (pair.found.old[1:], pair.found.new[1:])
    )
    members = members_of(pair.file.after) if new - old else []
    others = (each for each in members if each.function and each.node != pair.new.node)
    return [each for each in others if each.name in new - old]


def _own_calls(words: Words) -> Iterator[bytes]:
    """The names that are called with no object, or on the caller's own."""
    for name, bracket in calls(words):
        owner = words[: bracket - 1]
        if not owner or owner[-1] not in ACCESSES or (owner[1:] and owner[-2] in RECEIVERS):
            yield name


def _callee_with(statement: Statement, callees: list[Member]) -> str | None:
    """The name of one that opens a statement in the same words, as when copies are merged."""
    if not callees or len(statement.words) < _MIN_WORDS or statement.role in EXITS:
        return None
    holders = (
        callee.name.decode(errors="replace")
        for callee in callees
        if any(each.words == statement.words for each in callee.statement.walk())
    )
    return next(holders, None)


def _in_another_member(
    pair: MemberPair, statement: Statement, around: Surroundings, is_new: bool
) -> Told | None:
    """An equal statement left, or arrived in, another member. It is told where it left."""
    is_telling = sum(len(inner.words) for inner in statement.walk()) >= _MIN_WORDS
    if not is_telling or statement.role in (Role.RETURN, Role.ANNOTATION):
        return None
    members = around.loose[not is_new].get(_key(statement), [])
    if not members or pair.old in members or pair.new in members:
        return None
    if pair.file.squeezed[is_new].count(pair.file.squeeze(statement.opening_text)) > 1:
        return None  # common code may come and go in two places by chance
    name = members[0].name.decode(errors="replace")
    return _rearranged("moved from" if is_new else "moved to", quoted(statement), name)


def _rearranged(pattern: str, *values: str) -> Told:
    return Told(Kind.CODE_CHANGED, described(pattern, *values), Trait.REARRANGED)


def _through_calls(
    pair: MemberPair,
    own: list[Statement],
    others: list[Statement],
    around: Surroundings,
    is_new: bool,
) -> Moves:
    """Of `own`, those whose work is done by functions that only the side of `others` has.

    With them come the calls to those functions.
    """
    found = pair.found
    callers = (each for each in others if not (each.role is Role.HEADER and each.has_body))
    called = {call: _done_by(_names_called(found.words[call]), around, is_new) for call in callers}
    bodies = {call: body for call, body in called.items() if body is not None}
    if not (bodies and own):
        return {}
    there = set[bytes]().union(*bodies.values())
    here = _work(found.words[statement] for statement in own)
    # A new function that does more is told by itself. Of a deleted one, all must be found again.
    is_whole = is_new or there - _TELLING <= here
    callees = {
        name: body
        for call in bodies
        for name in _names_called(found.words[call])
        if (body := _done_by([name], around, is_new)) is not None
    }

    def changed_on_the_way(statement: Statement) -> Told:
        work = _work(found.words[inner] for inner in statement.walk())
        callee = max(callees, key=lambda name: len(work & callees[name]))
        if len(callees) > 1 and work.isdisjoint(callees[callee]):
            return _rearranged("taken out" if is_new else "written", quoted(statement))
        pattern = "moved with changes" if is_new else "inlined with changes"
        return _rearranged(pattern, quoted(statement), callee.decode(errors="replace"))

    moves: Moves = {}
    for statement in (each for each in own if each not in found.partner):
        work = _work(found.words[inner] for inner in statement.walk() if inner not in found.partner)
        is_plain_exit = statement.role in EXITS and not work - _TELLING
        if is_plain_exit and statement.parent in found.partner and statement.parent.role is Role.IF:
            continue  # any function may have a `return false`
        if work <= there and is_whole:
            moves[statement] = Harmless.MOVED
        elif len(work & there) >= _MOST * len(work):
            moves[statement] = changed_on_the_way(statement)
    any_went = any(_work([found.words[statement]]) for statement in moves)
    if not any_went:
        moves = {}
    went = list(moves)
    for call, body in bodies.items():
        other = found.partner.get(call)
        is_one_of_several = list(bodies.values()).count(body) > 1
        is_more = is_one_of_several or not body <= here
        if not other and (is_more or went) and not pair.in_place_of(call, went):
            continue  # a call where the work was not done before
        if other and {(other, call), (call, other)}.intersection(found.moved):
            continue  # the work is now done at another time
        if other and set(found.words[other]) <= set(found.words[call]):
            continue  # the statement only gains the call, and hands nothing over to it
        if other and _signs(found.words[call]) - _signs(found.words[other]):
            continue  # the function's result is used in another way
        lost = _work([found.words[other]]) - _work([found.words[call]]) if other else set()
        if is_whole and lost <= body and (any_went or (lost and body <= here)):
            moves |= dict.fromkeys(filter(None, (call, other)), Harmless.MOVED)
    if any_went and is_whole:  # what is left of a larger statement hands over the function's result
        for statement in own:
            other = found.partner.get(statement)
            is_beside = (
                other and statement.parent and found.partner.get(statement.parent) is other.parent
            )
            if other and is_beside and other not in bodies and not statement.children:
                lost = _work([found.words[statement]]) - _work([found.words[other]])
                if lost and lost <= there:
                    moves |= {statement: Harmless.MOVED, other: Harmless.MOVED}
    moved = [statement for statement in own if moves.get(statement) is Harmless.MOVED]
    changed = Inlining(pair, moved, list(bodies), around, is_new).unproven() if moved else []
    for statement in changed:
        if other := found.partner.get(statement):
            del moves[statement], moves[other]
        else:
            blocks = takewhile(lambda above: above not in found.partner, statement.ancestors())
            whole = [statement, *blocks][-1]
            moves[whole] = changed_on_the_way(whole)
    for call in () if changed else moves.keys() & bodies.keys():
        for name, _ in calls(found.words[call]):
            around.taken_over.setdefault(name, set()).update(here)
    return moves


def moves_across_try(pair: MemberPair) -> Iterator[Finding]:
    """A `try` that comes or goes can hide that the statements in and beside it changed order."""
    found = pair.found

    def steps(block: Statement) -> Iterator[Statement]:
        for child in block.children:
            if child.role is Role.TRY and child not in found.partner:
                yield from steps(child)
            elif child in found.partner and idioms.is_work(child):
                yield child

    for new in (each for each in found.new if each.children and each in found.partner):
        place = {each: at for at, each in enumerate(steps(found.partner[new]))}
        now = [each for each in steps(new) if found.partner[each] in place]
        for first, second in pairwise(now):
            before = found.partner[first], found.partner[second]
            is_across = (
                first.parent is not second.parent or before[0].parent is not before[1].parent
            )
            if is_across and place[before[0]] > place[before[1]]:
                answer = told(Kind.CODE_CHANGED, "runs before", quoted(first), quoted(second))
                yield Finding(answer, before[1], second)


def only_took_over(function: Member, around: Surroundings, *, is_new: bool) -> bool:
    """Whether a new function does just what its callers did, or a deleted one what they now do."""
    work = _done_by([function.name], around, is_new)
    theirs = around.taken_over.get(function.name)
    return work is not None and theirs is not None and work <= theirs


def _done_by(names: Iterable[bytes], around: Surroundings, is_new: bool) -> set[bytes] | None:
    """What the functions of these names do, if only one side has any of them."""
    work, seen = set[bytes](), set[bytes]()
    pending = list(names)
    while pending:
        if (name := pending.pop()) in seen:
            continue
        for function in around.functions(name, is_new):
            seen.add(name)
            header, *statements = function.statement.walk()
            body = [
                plain(each.words, each.habits)
                for each in statements
                if each.role is not Role.ANNOTATION
            ]
            if b"=>" in header.words:
                body.append(header.words[header.words.index(b"=>") :])
            work |= _work(body)
            pending += [inner for line in body for inner, _ in calls(line)]
    return work - seen if seen else None


def _names_called(words: Words) -> list[bytes]:
    referenced = (word for before, word in pairwise(words) if before == b"::")
    return [*(name for name, _ in calls(words)), *referenced]


def _signs(words: Words) -> Counter[bytes]:
    return Counter(word for word in words if word in _TELLING)


def _work(statements: Iterable[Words]) -> set[bytes]:
    """What statements do, without the variables, which another function may name otherwise."""
    work: set[bytes] = set()
    for words in statements:
        work.update(name for name, _ in calls(words))
        work.update(
            word
            for at, word in enumerate(words)
            if word in _TELLING
            or word[:1].isdigit()
            or (is_text(word) and b"\3" not in word)
            or (at and words[at - 1] in ACCESSES)
        )
    return work
