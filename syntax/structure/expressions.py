"""Takes an expression apart by its words, since brackets and operators are alike everywhere."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from faultcast.syntax.languages.habits import word_set

Words = tuple[bytes, ...]

INERT = b"\0"  # stands for code that does nothing at run time, such as a type's arguments
BLOCK = "{…}".encode()  # stands for a block, whose statements are listed apart


OPENING, CLOSING = word_set(b"( [ { #["), word_set(b") ] }")
ASSIGNMENTS = word_set(b"= := += -= *= /= |= &= ^= <<= >>= >>>= %= ??= ||= &&= ++ --")
OR, AND = word_set(b"|| or"), word_set(b"&& and")
ORDERINGS = word_set(b"< <= > >=")
EQUALITIES = word_set(b"== != === !==")
ACCESSES = word_set(b". ?. -> ::")
# Operators, from the loosest to the tightest.
LEVELS = (
    word_set(b";"),
    word_set(b","),
    ASSIGNMENTS - word_set(b"++ --"),
    word_set(b"? : if else => for"),
    word_set(b"?? ?:"),
    OR,
    AND,
    word_set(b"not"),
    EQUALITIES | ORDERINGS | word_set(b"in is as instanceof | ^ & << >> >>> .. ..="),
    word_set(b"+ -"),
    word_set(b"* / % //"),
)
LEVEL_OF = {word: level for level, words in enumerate(LEVELS) for word in words}
_STATEMENT_STARTS = word_set(b"return elif while assert yield case") | {BLOCK}


class Span(NamedTuple):
    start: int
    end: int

    def of(self, words: Words) -> Words:
        return words[self.start : self.end]


def is_name(word: bytes) -> bool:
    return (word[:1].isalpha() or word[:1] in (b"_", b"$")) and not is_text(word)


@lru_cache(maxsize=4096)
def name_parts(name: bytes) -> Words:
    """The words of a name, in lower case: `checkIndex` gives `check` and `index`."""
    return tuple(part.lower() for part in re.findall(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def is_text(word: bytes) -> bool:
    return word.rstrip(b"#")[-1:] in (b'"', b"'", b"`") and len(word) > 1


def outermost(words: Words, wanted: Container[bytes]) -> Iterator[int]:
    """The places of `wanted` words that no bracket holds."""
    depth = 0
    for at, word in enumerate(words):
        if not depth and word in wanted:
            yield at
        depth += (word in OPENING) - (word in CLOSING)


def spans_between(words: Words, separators: Container[bytes]) -> list[Span]:
    cuts = list(outermost(words, separators))
    return [Span(a + 1, b) for a, b in zip([-1, *cuts], [*cuts, len(words)], strict=True)]


def split(words: Words, separators: Container[bytes]) -> list[Words]:
    return [span.of(words) for span in spans_between(words, separators)]


def closing(words: Words, opening: int) -> int:
    """The place of the bracket that closes the one at `opening`, or else the end."""
    depth = 0
    for at in range(opening, len(words)):
        depth += (words[at] in OPENING) - (words[at] in CLOSING)
        if not depth:
            return at
    return len(words)


def is_wrapped(words: Words) -> bool:
    return words[:1] == (b"(",) and closing(words, 0) == len(words) - 1


def unwrapped(words: Words) -> Words:
    while is_wrapped(words):
        words = words[1:-1]
    return words


def loosest(words: Words) -> int:
    """The level of the operator that applies last; past all levels if there is none."""
    return min((LEVEL_OF[words[at]] for at in outermost(words, LEVEL_OF)), default=len(LEVELS))


def operands_beside(words: Words, at: int) -> tuple[Span, Span]:
    """The two operands of the operator at this place."""
    ends = []
    for step, inward, outward in ((-1, CLOSING, OPENING), (1, OPENING, CLOSING)):
        place, depth = at + step, 0
        while 0 <= place < len(words):
            word = words[place]
            if not depth and word in (b"{", b"}"):
                break  # in a macro, the blocks are not set apart from the conditions
            depth += (word in inward) - (word in outward)
            is_looser = LEVEL_OF.get(word, len(LEVELS)) <= LEVEL_OF[words[at]]
            if depth < 0 or (not depth and (is_looser or word in _STATEMENT_STARTS)):
                break
            place += step
        ends.append(place)
    return Span(ends[0] + 1, at), Span(at + 1, ends[1])


def assignment_at(words: Words) -> int | None:
    return next(outermost(words, ASSIGNMENTS), None)


def calls(words: Words) -> Iterator[tuple[bytes, int]]:
    """Each name that is called, with the place of its opening bracket."""
    name = b""
    for at, word in enumerate(words):
        if word == b"(" and is_name(name) and name not in KEYWORDS:
            yield name, at
        if word != INERT:
            name = word


def holds(words: Words, part: Words) -> bool:
    """Whether `part` stands anywhere in `words`."""
    return b"\1%b\1" % b"\1".join(part) in b"\1%b\1" % b"\1".join(words)


KEYWORDS = word_set(
    b"if elif else for foreach while do loop switch when match case default try catch except "
    b"finally return throw raise new in is not and or as let var val const mut await yield self "
    b"this assert"
)


def names_in(words: Words) -> set[bytes]:
    """Names and literals: what tells one statement from another of its kind."""
    return {word for word in words if word[:1].isalnum() or word[:1] in b"_$\"'`"} - KEYWORDS


def is_variable(words: Words, at: int) -> bool:
    """Whether the name is neither a member of something nor the label of an argument."""
    before = words[at - 1] if at else b""
    after = words[at + 1] if at + 1 < len(words) else b""
    is_label = before in (b"(", b",", b"{") and after in (b":", b"=") and words[0] != b"for"
    is_lambda = before == b"->" and words[at - 2 : at - 1] == (b")",) and after != b"("
    return not is_label and (before not in ACCESSES or is_lambda)
