"""Finds the parts in which two versions of a statement differ."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.alignment import runs
from faultcast.syntax.structure.expressions import (
    LEVELS,
    OPENING,
    Span,
    Words,
    closing,
    outermost,
)
from faultcast.syntax.structure.quoting import Part

_SEPARATORS = (*LEVELS, word_set(b". ?. ->"))

DifferingParts = tuple[Part, Part]  # one of them may be empty
Spell = Callable[[Words], Words]


class Differ(Struct, frozen=True):
    spell_old: Spell
    spell_new: Spell

    def is_same(self, old: Part, new: Part) -> bool:
        return self.spell_old(old.words) == self.spell_new(new.words)

    def between(
        self, old: Part, new: Part, is_enough: Callable[[Part], bool] = lambda _: False
    ) -> Iterator[DifferingParts]:
        """Each is as small as can be, or the first that `is_enough` on both sides."""
        if self.is_same(old, new):
            return
        if not (is_enough(old) and is_enough(new)) and (inner := self._inside(old, new)):
            for pair in inner:
                if all(part.words for part in pair) and pair != (old, new):
                    yield from self.between(*pair, is_enough)
                else:
                    yield pair
        else:
            yield old, new

    def _inside(self, old: Part, new: Part) -> list[DifferingParts]:
        for separators in _SEPARATORS:
            ones, others = (_items(part, separators) for part in (old, new))
            if len(ones) > 1 or len(others) > 1:
                return self._among(ones, others, separators)
        (old_head, old_rest), (new_head, new_rest) = _last_group(old), _last_group(new)
        is_closed_alike = old.words[-1:] == new.words[-1:]
        if old_rest and new_rest and is_closed_alike and self.is_same(old_head, new_head):
            return [(old_rest, new_rest)]
        return []

    def _among(
        self, ones: list[Part], others: list[Part], separators: frozenset[bytes]
    ) -> list[DifferingParts]:
        """Operands stand at even places, and the operators between them at odd ones."""
        first = [self.spell_old(part.words) or part.words for part in ones]
        second = [self.spell_new(part.words) or part.words for part in others]
        is_chain = b"." in separators
        if is_chain and first[0] != second[0]:  # another receiver, which means little alone
            return [_around_change(ones, others, first, second, 2)]
        if len(ones) == len(others) and first[1::2] == second[1::2]:
            pairs = [(a, b) for a, b in zip(ones, others, strict=True) if not self.is_same(a, b)]
            if len(pairs) <= 2 or set(first[::2]).isdisjoint(second[::2]):
                return pairs
        if b"?" in separators:  # its operands are no list
            return []
        found: list[DifferingParts] = []
        for is_equal, old, new in runs(first[::2], second[::2]):
            if not is_equal:
                found.append((_joined(ones, old, is_chain), _joined(others, new, is_chain)))
        signs = set(first[1::2]), set(second[1::2])
        if not found or (all(signs) and signs[0] != signs[1]):  # an operator changed
            return [_around_change(ones, others, first, second, 0)]
        return found


def _items(part: Part, separators: frozenset[bytes]) -> list[Part]:
    words, items, start = part.words, [], 0
    for at in outermost(words, separators):
        if 0 < at < len(words) - 1:
            items += [part.within(Span(start, at)), part.within(Span(at, at + 1))]
            start = at + 1
    end = len(words) - (words[-1:] == (b",",))
    return [*items, part.within(Span(start, end))]


def _joined(items: list[Part], operands: slice, is_chain: bool) -> Part:
    if operands.start == operands.stop:
        at = items[2 * operands.start - 2].end if operands.start else items[0].start
        return items[0]._replace(start=at, end=at)
    first: Part = items[2 * operands.start]
    has_dot = is_chain and operands.start > 0
    return first._replace(start=first.start - has_dot, end=items[2 * operands.stop - 2].end)


def _around_change(
    ones: list[Part], others: list[Part], first: list[Words], second: list[Words], more: int
) -> DifferingParts:
    """From the first item that differs to the last, and `more` items."""
    differing = [(old, new) for is_equal, old, new in runs(first, second) if not is_equal]
    start = differing[0][0].start if differing else 0
    tail = max(0, len(ones) - differing[-1][0].stop - more) if differing else 0
    start, tail = (
        min(place - place % 2, min(len(ones), len(others)) - 1) for place in (start, tail)
    )
    one, other = (
        items[start]._replace(end=max(items[start].end, items[-1 - tail].end))
        for items in (ones, others)
    )
    return one, other


def _last_group(part: Part) -> tuple[Part, Part | None]:
    """For `f(a, b)`: `f(` and `a, b`."""
    words = part.words
    end = len(words) - (words[-1:] in ((b":",), (b"?",)))
    at = max(outermost(words, OPENING), default=None)
    if at is None or closing(words, at) != end - 1:
        return part, None
    return part.within(Span(0, at + 1)), part.within(Span(at + 1, end - 1))
