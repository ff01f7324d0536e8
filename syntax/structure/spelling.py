"""Spells statements so that two which do the same have the same words."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct, field

from faultcast.syntax.languages.habits import Habits, Respelling
from faultcast.syntax.structure.expressions import (
    ACCESSES,
    AND,
    CLOSING,
    INERT,
    KEYWORDS,
    LEVEL_OF,
    LEVELS,
    OPENING,
    OR,
    Words,
    is_name,
    is_text,
    is_variable,
    loosest,
)
from faultcast.syntax.structure.statements import Statement

MAX_WORDS = 400  # of a statement whose spelling is worked out
# Spellings that make no difference in any language. Each language's habits add its own.
_RESPELLINGS = (
    Respelling(b"null ", rb"\bnull ([=!]=) (\w+)(?! [.(\[])", rb"\2 \1 null"),
    Respelling(b"_ = ", rb"^(?:let )?_(?: , _)* = (?=.*\()", b""),  # a result that is dropped
    Respelling(b" = ", rb"^([\w .]+) = \1 ([-+*|&]) ([\w .]+)$", rb"\1 \2= \3"),
    Respelling(b"= 1", rb"^([\w .]+) ([-+])= 1$", rb"\1 \2\2"),
    Respelling(b"++ ", rb"(^|; )\+\+ (\w+)(?= \)$|$)", rb"\1\2 ++"),
)
_EDGES = frozenset({b"", b"return", b"throw", b"if", b"while", b"elif", *OPENING, *CLOSING})
_ASSOCIATIVE = OR | AND


class Spelling(Struct):
    """How one version of a member is read, so that it compares with the other."""

    habits: Habits
    locals: dict[bytes, bytes] = field(default_factory=dict)  # to their names in the other
    renames: dict[bytes, bytes] = field(default_factory=dict)  # of fields, functions and types
    values: dict[bytes, Words] = field(default_factory=dict)  # of variables that the other lacks
    constants: dict[bytes, Words] = field(default_factory=dict)  # that the other lacks
    qualified: set[Words] = field(default_factory=set)  # names that the other leaves bare

    def of(self, statement: Statement) -> Words:
        """A declaration reads as an assignment."""
        words, at = statement.words, statement.operator_at
        if not at or words[at] not in (b"=", b":="):
            return self.spell(words)
        target = statement.target
        if target[:1] == target[-1:] and target and target[0] in self.values:
            return (*target, b"=", *self.spell(words[at + 1 :]))
        return self.spell((*target, b"=", *words[at + 1 :]))

    def spell(self, words: Words) -> Words:
        if len(words) > MAX_WORDS:
            return words
        if self.qualified or self.constants:
            words = self._unqualified(words)
        if self.locals or self.renames or self.values or self.constants:
            words = tuple(self._substituted(words))
        return plain(words, self.habits)

    def _unqualified(self, words: Words) -> Words:
        for start, at in reversed(list(qualified_names(words))):
            if words[start : at + 1] in self.qualified or words[at] in self.constants:
                words = words[:start] + words[at:]
        return words

    def _substituted(self, words: Words) -> Iterator[bytes]:
        for at, word in enumerate(words):
            if word in self.renames:
                yield self.renames[word]
            elif word in self.locals and is_variable(words, at):
                yield self.locals[word]
            elif (value := self.values.get(word) or self.constants.get(word)) and (
                is_variable(words, at) and words[at + 1 : at + 2] != (b"=",)
            ):
                yield from (b"(", *value, b")") if len(value) > 1 else value
            elif self.locals and is_text(word) and (b"{" in word or b"$" in word):
                yield re.sub(rb"(?<=[{$])\w+", lambda name: self.locals.get(name[0], name[0]), word)
            else:
                yield word


def qualified_names(words: Words) -> Iterator[tuple[int, int]]:
    """For `a.b.C.d`, where it starts and where its name is: the last type, or else the end."""
    at = 0
    while at < len(words):
        start = at
        if is_name(words[at]) and not (at and words[at - 1] in ACCESSES):
            last_type = None
            while words[at + 1 : at + 2] in ((b".",), (b"::",)) and at + 2 < len(words):
                at += 2
                if words[at][:1].isupper() and not words[at].isupper() and words[start] != b"this":
                    last_type = at
                if words[start] == b"this":
                    break
            if at > start:
                yield start, last_type or at
        at += 1


@lru_cache(maxsize=8192)
def plain(words: Words, habits: Habits) -> Words:
    """The words in their plainest spelling, without erased types and needless brackets."""
    text = b" ".join([word.replace(b" ", b"\3") for word in words if word != INERT])
    text = _respelled(text, habits)
    while b"( " in text:  # a respelling may leave brackets that are needless in their turn
        bare = b" ".join(_without_needless_brackets(tuple(text.split(b" "))))
        if bare == text or (text := _respelled(bare, habits)) == bare:
            break
    return tuple(filter(None, text.split(b" ")))


def _respelled(text: bytes, habits: Habits) -> bytes:
    for sign, pattern, replacement in (*habits.respellings, *_RESPELLINGS):
        if sign in text:
            text = re.sub(pattern, replacement, text)
    return text


def _without_needless_brackets(words: Words) -> Words:
    kept: list[bytes] = []
    opened: list[int] = []
    for at, word in enumerate(words):
        if word == b")" and opened:
            start = opened.pop()
            before = kept[start - 1] if start else b""
            after = words[at + 1] if at + 1 < len(words) else b""
            is_call = before in (b")", b"]", b">") or (is_name(before) and before not in KEYWORDS)
            is_call |= before in (b"this", b"self") or (before == b"!" and _is_macro(kept, start))
            if not is_call and _is_needless(before, tuple(kept[start + 1 :]), after):
                del kept[start]
                continue
        elif word == b"(":
            opened.append(len(kept))
        kept.append(word)
    return tuple(kept)


def _is_macro(words: list[bytes], opening: int) -> bool:
    return opening > 1 and is_name(words[opening - 2]) and words[opening - 2] not in KEYWORDS


def _is_needless(before: bytes, inside: Words, after: bytes) -> bool:
    level = loosest(inside)
    is_cast = after == b"(" or after[:1].isalnum() or after[:1] == b"_"
    if not inside or level <= LEVEL_OF[b"="] or (is_cast and after not in LEVEL_OF):
        return False
    if level == len(LEVELS) and inside[0] not in (b"(", b"!", b"await"):
        return True
    left, right = (
        -1 if edge in _EDGES and edge != b"[" else LEVEL_OF.get(edge, len(LEVELS))
        for edge in (before, after)
    )
    if inside[0] == b"!" and level == len(LEVELS):
        return right < len(LEVELS)
    binds_before_right = right < level or right == level < len(LEVELS)
    binds_before_left = left < level or (left == level and before in _ASSOCIATIVE)
    return binds_before_right and binds_before_left
