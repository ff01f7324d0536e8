"""A function in C or C++ may move its body elsewhere, and leave a prototype in its place."""

import re

from faultcast.syntax.differences.signatures import parameters
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.expressions import Words, outermost, split
from faultcast.syntax.structure.members import Member

_INLINE = re.compile(rb"(?i)(?:\w+_)?inline")


def is_prototype_of_lone_function(member: Member, around: Surroundings, *, is_new: bool) -> bool:
    """Whether it stands in for a function that only the other side of the change has here."""
    sides = (members.removed if is_new else members.added for members in around.changes)
    return any(_declares(member, other) for side in sides for other in side)


def keeps_its_prototype(old: Member, new: Member, around: Surroundings) -> bool:
    """Whether the two headers differ only in what the prototype keeps, such as default values."""
    prototypes = (member for members in around.changes for member in members.added)
    if not any(_declares(prototype, old) for prototype in prototypes):
        return False
    before, after = (
        [split(each, (b"=",))[0] for each in parameters(side.statement.words, side.name)]
        for side in (old, new)
    )
    return before == after and _header(old)[1] == _header(new)[1]


def _declares(prototype: Member, function: Member) -> bool:
    if prototype.function or not function.function or prototype.owner != function.owner:
        return False
    words = prototype.statement.words
    return (
        function.name in words and b"(" in words and _header(prototype)[0] == _header(function)[0]
    )


def _header(member: Member) -> tuple[Words, Words]:
    """Its words without `inline`, and apart from those a constructor's initialisers."""
    words = tuple(word for word in member.statement.words if not _INLINE.fullmatch(word))
    colon = next(outermost(words, (b":",)), len(words))
    return words[:colon], words[colon:]
