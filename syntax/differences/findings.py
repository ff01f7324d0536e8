"""What a rule finds about some statements, while their syntax trees are still at hand."""

from typing import NamedTuple

from msgspec import Struct

from faultcast.syntax.differences.records import Description, Harmless, Kind, Trait, described
from faultcast.syntax.structure.statements import Statement


class Told(NamedTuple):
    """A rule's answer for an edit that changes behaviour."""

    kind: Kind
    description: Description
    trait: Trait | None = None


# None stands for "no sentence of this rule fits". The edit then gets a plain one.
Answer = Told | Harmless | None


def told(kind: Kind, pattern: str, *values: str | int | Description) -> Told:
    return Told(kind, described(pattern, *values))


def only_moved(code: str) -> Told:
    return Told(Kind.CODE_CHANGED, described("changed around", code), Trait.ONLY_MOVED)


class Finding(Struct, frozen=True):
    answer: Told | Harmless
    old: Statement | None
    new: Statement | None
    inner: tuple[Statement, ...] = ()  # that came or went with the statement
    novelty: int = 0

    @property
    def kind(self) -> Kind | None:
        return self.answer.kind if isinstance(self.answer, Told) else None

    @property
    def is_told(self) -> bool:
        return isinstance(self.answer, Told)
