"""Rewrites of one statement that leave what it does as it was, or that only people read."""

import re

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.differing_parts import DifferingParts
from faultcast.syntax.structure.expressions import BLOCK, Words, is_text, names_in
from faultcast.syntax.structure.logic import relation
from faultcast.syntax.structure.reach import tested
from faultcast.syntax.structure.statements import Role, Statement

_LISTINGS = (b"serialVersionUID", b"__all__")
_VERSION_NAME = re.compile(rb"(?i)version|_(?:major|minor|patch)$")
_RELEASE = re.compile(rb"""["']v?\d+(\.\d+){1,2}[\w.+-]*["']""")
_NAMED_CONSTANT = re.compile(rb"(?:\w+(?:\.|::))*([A-Z][A-Z0-9_]+)")


def is_harmless(
    old: Statement,
    new: Statement,
    pieces: list[DifferingParts],
    pair: MemberPair,
    source: SourceFile,
) -> bool:
    """`pieces` are the smallest differences between the two."""
    return (
        _is_bookkeeping(new)
        or _is_message(old, new, pieces)
        or all(_is_block(it) or _is_reworded(it) or _names_a_literal(it, source) for it in pieces)
        or _is_same_logic(old, new, pair)
        or _is_split_off(new, pieces, pair)
    )


def _is_bookkeeping(statement: Statement) -> bool:
    """A release's number, or a list of exported names."""
    words = statement.words
    if words[0] == b"#define" and len(words) == 3:
        return bool(_VERSION_NAME.search(words[1]))
    name = b"".join(statement.target)
    is_release = words[-2:-1] == (b"=",) and _RELEASE.fullmatch(words[-1])
    return name in _LISTINGS or bool(is_release and _VERSION_NAME.search(name))


def _is_block(piece: DifferingParts) -> bool:
    """A lambda's one expression for a block, whose statements speak for themselves."""
    return all(it.words for it in piece) and (BLOCK,) in (piece[0].words, piece[1].words)


def _is_reworded(piece: DifferingParts) -> bool:
    """Sentences for sentences, or one more in a run of them."""
    words = [word for part in piece for word in part.words if word != b"+"]
    return bool(words) and all(map(idioms.is_sentence, words))


def _is_message(old: Statement, new: Statement, pieces: list[DifferingParts]) -> bool:
    """Whether all that differs is an argument with prose for people, or comes after that."""
    if new.role in (Role.IF, Role.LOOP) or new.role is not old.role or not idioms.tells_people(new):
        return False
    starts = [_message_start(it) for it in (old, new)]
    return any(it is not None for it in starts) and all(
        start is None or part.end > start or (not part.words and part.end == start)
        for piece in pieces
        for part, start in zip(piece, starts, strict=True)
    )


def _message_start(statement: Statement) -> int | None:
    words = statement.words
    at = next((at for at, word in enumerate(words) if idioms.is_prose(word)), None)
    while at and words[at - 1] not in (b"(", b",", b"=", b"return"):
        at -= 1
    return at


def _names_a_literal(piece: DifferingParts, source: SourceFile) -> bool:
    """A literal and a constant's name, unless the file shows that their values differ."""
    for literal, name in (piece, piece[::-1]):
        value, named = b"".join(literal.words), _NAMED_CONSTANT.fullmatch(b"".join(name.words))
        is_literal = len(literal.words) <= 2 and (
            is_text(value) or value.lstrip(b"-")[:1].isdigit()
        )
        if is_literal and named and named[1] != b"NULL":
            known = re.search(
                rb"\b%b\b(?: *:[ \w&]+)? *= *([-\d\"'][^;\n]*)" % named[1], source.text
            )
            return known is None or known[1].strip() == value
    return False


def _is_split_off(new: Statement, pieces: list[DifferingParts], pair: MemberPair) -> bool:
    """A condition only loses tests, and a new `if`, which has its own finding, makes them."""
    if new.role is not Role.IF or any(part.words for _, part in pieces):
        return False
    lost = {name for part, _ in pieces for name in names_in(part.words)}
    return any(it.role is Role.IF and lost <= set(it.words) for it in pair.found.added)


def _is_same_logic(old: Statement, new: Statement, pair: MemberPair) -> bool:
    found, reach = pair.found, pair.reach
    before, after = found.words[old], found.words[new]
    if new.role is Role.IF or before[0] == after[0] == b"while":
        related = relation(tested(before), tested(after)) if before[0] == after[0] else None
        if related is False and new.role is Role.IF:  # flipped, if its body went too
            body = idioms.body_of(old)
            stays = any(found.is_kept(it) and found.partner[it].parent is new for it in body)
            if not stays and any(it in found.partner for it in body):
                return True
        return bool(related) or (new.role is Role.IF and reach.is_settled(new))
    if reach.is_choice(old) or reach.is_choice(new):
        return reach.is_settled(old) and reach.is_settled(new)
    if new.role is Role.CATCH:
        is_regrouped = any(it.role is Role.CATCH for it in (*found.removed, *found.added))
        return is_regrouped and _caught(found.old) == _caught(found.new)
    old_start, old_value = _split_at_value(before)
    new_start, new_value = _split_at_value(after)
    return old_start == new_start and bool(relation(old_value, new_value))


def _split_at_value(words: Words) -> tuple[Words, Words]:
    """`return` or `x =`, and what follows it."""
    if words[:1] == (b"return",):
        return words[:1], words[1:]
    start = words.index(b"=") + 1 if b"=" in words else 0
    return words[:start], words[start:]


def _caught(statements: list[Statement]) -> set[bytes]:
    handlers = (it for it in statements if it.role is Role.CATCH)
    return {word for it in handlers for word in it.words if word[:1].isupper() or b"_" in word}
