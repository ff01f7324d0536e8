"""Tells the calls that only follow a change to their function's parameters."""

from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import runs
from faultcast.syntax.structure.expressions import Words, closing, split
from faultcast.syntax.structure.statements import Role

_CHAINED = (b"this", b"super", b"base")


def note_signature(pair: MemberPair, around: Surroundings) -> None:
    found, member = pair.found, pair.member
    if found.new[0].role is not Role.HEADER:
        return
    old, new = (_parameters(found.words[side[0]], member.name) for side in (found.old, found.new))
    owner = member.owner.rpartition(b".")[2]
    for name in (member.name, owner, *_CHAINED) if member.is_constructor else (member.name,):
        if old != new:
            around.signatures[name] = _counts(old, new)
        else:
            around.signatures.setdefault(name, (0, 0))


def _parameters(header: Words, name: bytes) -> list[Words]:
    start = header.index(name) if name in header else 0
    return _listed(header, header.index(b"(", start)) if b"(" in header[start:] else []


def _listed(words: Words, opening: int) -> list[Words]:
    return [it for it in split(words[opening + 1 : closing(words, opening)], (b",",)) if it]


def _counts(old: list[Words], new: list[Words]) -> tuple[int, int]:
    differing = [(one, other) for is_equal, one, other in runs(old, new) if not is_equal]
    return sum(len(old[it]) for it, _ in differing), sum(len(new[it]) for _, it in differing)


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
                old, new = (it[closing(it, opening) :] for it in (old, new))
                break
        else:
            return False
    return True


def _is_asked_for(old: Words, new: Words, opening: int, around: Surroundings) -> bool:
    name, before, after = old[opening - 1], _listed(old, opening), _listed(new, opening)
    if name not in around.signatures and not around.is_redeclared(name):
        return False
    # An argument with a label is passed by choice.
    if any(it[1:2] == (b"=",) and it not in before for it in after):
        return False
    gone, fresh = _counts(before, after)
    if name not in around.signatures:  # its file was not parsed
        return not (gone and fresh)
    most_gone, most_fresh = around.signatures[name]
    return gone <= most_gone and fresh <= most_fresh
