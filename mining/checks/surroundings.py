"""What the rest of a change tells about one statement: a rename, a move or a new signature."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.syntax.alignment import Words
from faultcast.mining.syntax.statements import Role, Statement

_NAME = re.compile(rb"[A-Za-z_$][\w$]*")
_MAX_LINES = 20_000  # of a change that are searched for declarations
# Spellings that make no difference to what a statement does, each with a quick sign of it.
_SAME = [
    (sign, re.compile(pattern), spelling)
    for sign, pattern, spelling in (
        (b"this ", rb"\bthis (?:\.|->) ", b""),
        (b" < ", rb" < (?:[A-Z?][\w.?]* |[,.<>?\[\]] |extends )*?>(?= \(| \w+ [=;:]| ::)", b""),
        (b"java . ", rb"\bjava \. (?:[a-z]\w* \. )+(?=[A-Z])", b""),
        (b"( ) == 0", rb"(?:size|length) \( \) == 0", b"isEmpty ( )"),
        (
            b"( ) > 0",
            rb"\b((?:\w+ (?:\( \) )?\. ){1,4})(?:size|length) \( \) > 0",
            rb"! \1isEmpty ( )",
        ),
        (b"null ", rb"\bnull ([=!]=) (\w+)", rb"\2 \1 null"),
        (b"nullptr", rb"\bnullptr\b", b"NULL"),
        (b"++ ", rb"^\+\+ (\w+)", rb"\1 ++"),
        (b" , ", rb" , (?=[)\]}])", b" "),
        (b";", rb" ;$", b""),
        (b"'", rb"'", b'"'),
    )
]


def plain_words(statement: Statement) -> Words:
    return _plain(statement.words)


@lru_cache(maxsize=4096)
def _plain(words: Words) -> Words:
    text = b" ".join([word.replace(b" ", b"\3") for word in words])
    for sign, pattern, spelling in _SAME:
        if sign in text:
            text = pattern.sub(spelling, text)
    return tuple(filter(None, text.split(b" ")))


def shape_of(statement: Statement) -> Words:
    """Its words without the names of variables, which an extracted method may call otherwise."""
    words = plain_words(statement)
    if statement.role is Role.RETURN:
        words = words[1:]
    elif b"=" in words:
        words = words[words.index(b"=") + 1 :]
    return tuple(
        b"_" if word[:1].islower() and after != b"(" and at else word
        for at, (word, after) in enumerate(
            zip(words, (*words[1:], b""), strict=False), statement.role is not Role.IF
        )
        if word != b";"
    )


@dataclass
class Surroundings:
    edits: Sequence[FileEdit]
    # The shapes of the statements in members that the change adds, and in those that it removes.
    arrived: Counter[Words] = field(default_factory=Counter)
    left: Counter[Words] = field(default_factory=Counter)

    @cached_property
    def _declared(self) -> tuple[set[bytes], set[bytes]]:
        old, new, room = set[bytes](), set[bytes](), _MAX_LINES
        for edit in self.edits:
            if (room := room - edit.lines_added - edit.lines_deleted) < 0:
                break
            old |= edit.language.declared_names(b"".join(hunk.old.code for hunk in edit.hunks))
            new |= edit.language.declared_names(b"".join(hunk.new.code for hunk in edit.hunks))
        return old, new

    def is_renamed(self, before: bytes, after: bytes, is_call: bool) -> bool:
        old, new = self._declared
        spellings = [b"(", b""] if is_call and before[:1].isupper() else [b"(" * is_call]
        return any(before + end in old - new and after + end in new - old for end in spellings)

    def only_renames(self, old: Words, new: Words) -> bool:
        return len(old) == len(new) and all(
            one == other or self.is_renamed(one, other, after == b"(")
            for one, other, after in zip(old, new, (*new[1:], b""), strict=True)
        )

    def calls_declared(self, words: Words, *, new: bool) -> bool:
        """Whether the words call a function whose header is among the change's lines."""
        names = self._declared[new]
        return any(word + after in names for word, after in pairwise(words) if after == b"(")

    def uses_new_name(self, words: Words) -> bool:
        old, new = self._declared
        return any(
            word + end in new and word + end not in old
            for word in words
            if _NAME.fullmatch(word)
            for end in (b"", b"(")
        )
