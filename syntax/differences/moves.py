"""Finds the statements that only went elsewhere: into a function, out of one, or into another."""

from collections.abc import Iterable

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.surroundings import Surroundings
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
    word_set,
)
from faultcast.syntax.structure.spelling import plain
from faultcast.syntax.structure.statements import Role, Statement

_TELLING = (
    ORDERINGS | EQUALITIES | AND | OR | word_set(b"throw raise instanceof null nil None NULL")
)
_MOST = 0.7  # of what a statement does, that must be found again
_MIN_WORDS = 4  # of a statement that is not the same elsewhere by chance
_MAX_PAIRS = 10_000


def note_loose(pair: MemberPair, around: Surroundings) -> None:
    found = pair.found
    for counts, side in zip(around.loose, (found.removed, found.added), strict=True):
        counts.update(_key(pair, it) for it in side)


def _key(pair: MemberPair, statement: Statement) -> int:
    """A branch with a telling condition is known by that alone."""
    words = pair.found.words[statement]
    return hash(words) if statement.children and any(calls(words)) else pair.found.digest[statement]


def moved_statements(pair: MemberPair, around: Surroundings) -> set[Statement]:
    found = pair.found
    sides = [
        [*found.removed, *(old for old, _ in found.changed)],
        [*found.added, *(new for _, new in found.changed)],
    ]
    moved: set[Statement] = set()
    for is_new in (False, True):
        side, others = sides[is_new], sides[not is_new]
        is_small = len(side) * len(others) < _MAX_PAIRS
        moved |= _through_calls(pair, side, others, around, not is_new)
        for statement in side:
            if statement in found.partner:
                continue
            words = found.words[statement]
            is_telling = sum(len(inner.words) for inner in statement.walk()) >= _MIN_WORDS
            is_whole = statement.role is not Role.RETURN and statement.role is not Role.ANNOTATION
            if is_telling and is_whole and _is_in_another(pair, statement, around, is_new):
                moved.update(statement.walk())
            elif is_small and _is_part_of_another(
                statement, words, map(found.words.__getitem__, others)
            ):
                moved.add(statement)
    return moved


def _is_part_of_another(statement: Statement, words: Words, others: Iterable[Words]) -> bool:
    """It went into a larger statement, or came out of one."""
    return idioms.is_action(statement) and any(holds(other, words) for other in others)


def _is_in_another(
    pair: MemberPair, statement: Statement, around: Surroundings, is_new: bool
) -> bool:
    """Whether an equal statement left, or arrived in, another member."""
    key = _key(pair, statement)
    if not around.loose[not is_new][key]:
        return False
    here = pair.found.removed if is_new else pair.found.added
    return all(_key(pair, other) != key for other in here)


def _through_calls(
    pair: MemberPair,
    own: list[Statement],
    others: list[Statement],
    around: Surroundings,
    is_new: bool,
) -> set[Statement]:
    """Of `own`, those whose work is done by functions that only the side of `others` has.

    With them come the calls to those functions.
    """
    found = pair.found
    bodies = {it: _called(found.words[it], around, is_new) for it in others}
    bodies = {it: body for it, body in bodies.items() if body is not None}
    if not (bodies and own):
        return set()
    there = set[bytes]().union(*filter(None, bodies.values()))
    moved = set()
    for statement in (it for it in own if it not in found.partner):
        work = _work(found.words[it] for it in statement.walk() if it not in found.partner)
        if len(work & there) >= _MOST * len(work):
            moved.add(statement)
    here = _work(found.words[it] for it in own)
    went = any(_work([found.words[it]]) for it in moved)
    for call, body in bodies.items():
        if (other := found.partner.get(call)) is None:
            if went or (body and body <= here):
                moved.add(call)
            continue
        lost = _work([found.words[other]]) - _work([found.words[call]])
        if body is not None and lost <= body and (went or (lost and body <= here)):
            moved |= {call, other}
    if went:  # what is left of a larger statement hands over the function's result
        for statement in own:
            other = found.partner.get(statement)
            if other and other not in bodies and not statement.children:
                lost = _work([found.words[statement]]) - _work([found.words[other]])
                if lost and lost <= there:
                    moved |= {statement, other}
    return moved


def _called(words: Words, around: Surroundings, is_new: bool) -> set[bytes] | None:
    """What the functions do that `words` call, if only one side has any of them."""
    work, seen = set[bytes](), set[bytes]()
    pending = [name for name, _ in calls(words)]
    pending += [word for at, word in enumerate(words) if at and words[at - 1] == b"::"]
    while pending:
        if (name := pending.pop()) in seen:
            continue
        for function in around.functions(name, is_new):
            seen.add(name)
            header, *statements = function.statement.walk()
            body = [plain(it.words) for it in statements if it.role is not Role.ANNOTATION]
            if b"=>" in header.words:
                body.append(header.words[header.words.index(b"=>") :])
            work |= _work(body)
            pending += [inner for line in body for inner, _ in calls(line)]
    return work - seen if seen else None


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
