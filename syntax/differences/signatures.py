"""Tells the calls that only follow a change to their function's parameters."""

import re

from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import runs
from faultcast.syntax.structure.expressions import Words, closing, split
from faultcast.syntax.structure.statements import Role

_VARIABLE = re.compile(rb"[&*]?(?:_*[a-z]\w*|None|NULL)")
RECEIVERS = (b"self", b"this", b"cls")
_BOOLEANS = (b"true", b"false")


def note_signature(pair: MemberPair, around: Surroundings) -> None:
    found, member = pair.found, pair.new
    if found.new[0].role is not Role.HEADER:
        return
    old, new = (parameters(found.words[side[0]], member.name) for side in (found.old, found.new))
    owner = member.owner.rpartition(b".")[2]
    aliases = (owner, *member.language.habits.constructor_calls) if member.is_constructor else ()
    for name in (member.name, *aliases):
        if old != new:
            around.signatures[name] = old, new
        else:
            around.signatures.setdefault(name, ([], []))


def parameters(header: Words, name: bytes) -> list[Words]:
    start = header.index(name) if name in header else 0
    return arguments_at(header, header.index(b"(", start)) if b"(" in header[start:] else []


def arguments_at(words: Words, opening: int) -> list[Words]:
    return list(filter(None, split(words[opening + 1 : closing(words, opening)], (b",",))))


def _counts(old: list[Words], new: list[Words]) -> tuple[int, int]:
    differing = [(one, other) for is_equal, one, other in runs(old, new) if not is_equal]
    return sum(len(old[run]) for run, _ in differing), sum(len(new[run]) for _, run in differing)


def follows_signature(old: Words, new: Words, around: Surroundings) -> bool:
    """Whether two statements differ only in arguments that such a change asks for."""
    while old != new:
        pairs = enumerate(zip(old, new, strict=False))
        same = next((at for at, (one, other) in pairs if one != other), None)
        if same is None:
            return False
        for opening in range(same - 1, 0, -1):
            is_around = old[opening] == b"(" and closing(old, opening) >= same
            if is_around and _is_asked_for(old, new, opening, around):
                old, new = (side[closing(side, opening) :] for side in (old, new))
                break
        else:
            return False
    return True


def _only_hands_on(argument: Words) -> bool:
    """Whether it is a variable or nothing. Any other value is a choice that someone made."""
    return _VARIABLE.fullmatch(b"".join(argument)) is not None and argument[-1] not in _BOOLEANS


def _keeps_its_parameters(
    before: list[Words], after: list[Words], old: list[Words], new: list[Words]
) -> bool:
    """Whether each parameter that stays still gets the same argument, where all have one."""
    old, new = ([each for each in side if each[-1] not in RECEIVERS] for side in (old, new))
    if (len(before), len(after)) != (len(old), len(new)) or len(set(old)) < len(old):
        return True
    given = dict(zip(old, before, strict=True))
    return all(given.get(name, value) == value for name, value in zip(new, after, strict=True))


def _is_asked_for(old: Words, new: Words, opening: int, around: Surroundings) -> bool:
    name, before, after = old[opening - 1], arguments_at(old, opening), arguments_at(new, opening)
    if name not in around.signatures and not around.is_redeclared(name):
        return False
    # An argument with a label is passed by choice.
    if any(argument[1:2] == (b"=",) and argument not in before for argument in after):
        return False
    differing = (each for each in (*before, *after) if before.count(each) != after.count(each))
    if not all(map(_only_hands_on, differing)):
        return False
    gone, fresh = _counts(before, after)
    if name not in around.signatures:  # its file was not parsed
        return not (gone and fresh)
    if not _keeps_its_parameters(before, after, *around.signatures[name]):
        return False
    most_gone, most_fresh = _counts(*around.signatures[name])
    is_reordered = sorted(before) == sorted(after)
    return gone <= most_gone and fresh <= most_fresh and (is_reordered or not (gone and fresh))
