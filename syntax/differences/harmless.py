"""Rewrites of one statement that leave what it does as it was, or that only people read."""

import re

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.records import Harmless
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.differing_parts import DifferingParts
from faultcast.syntax.structure.expressions import (
    BLOCK,
    EQUALITIES,
    Words,
    is_name,
    is_text,
    name_parts,
    names_in,
)
from faultcast.syntax.structure.logic import relation
from faultcast.syntax.structure.reach import tested
from faultcast.syntax.structure.statements import Role, Statement

_RELEASE = re.compile(rb"""["']?v?(\d+)(?:\.\d+\.\d+[\w.+-]*["']|\d{4})""")  # "1.2.3" or 10203
_LIMITS = word_set(b"min minimum max maximum required default api protocol schema")
_NAMED_CONSTANT = re.compile(rb"[A-Z][A-Z0-9_]+")
_NAME = re.compile(rb"[\w$@.\x80-\xff]+")  # text that the grammar cannot read may stand as a name
_PATTERN_MAKER = re.compile(rb"(?i)(?:to)?regexp?|pattern|(?:must)?compile")
_GAP = re.compile(rb"%\w|\$?\{[^{}]*\}|\$\w+")  # where a message shows a value


def why_harmless(
    old: Statement, new: Statement, pieces: list[DifferingParts], pair: MemberPair
) -> Harmless | None:
    """`pieces` are the smallest differences between the two."""
    if (pair.new.function is None and _is_release_number(old, new)) or _is_next_version(old, new):
        return Harmless.RELEASE_NUMBER
    if _is_message(old, new, pieces) or all(map(_is_reworded, pieces)):
        return Harmless.MESSAGE
    if all(_names_a_literal(piece, pair.file.after.text) for piece in pieces):
        return Harmless.NAMED_VALUE
    if _is_same_logic(old, new, pair) or _is_split_off(new, pieces, pair):
        return Harmless.SAME_LOGIC
    return None


def _is_release_number(old: Statement, new: Statement) -> bool:
    """The project's own version. A `minTlsVersion` or a `PROTOCOL_VERSION` is a setting."""
    name = name_parts(b"".join(new.target or new.words[1:2]))
    if b"version" not in name or not _LIMITS.isdisjoint(name) or old.words[:-1] != new.words[:-1]:
        return False
    if name[-1] == b"minor" or b"micro" in name or b"patch" in name:
        return True
    if b"minor" in name and (old.words[-1] + new.words[-1]).isdigit():
        return int(new.words[-1]) == int(old.words[-1]) + 1
    before, after = (_RELEASE.fullmatch(side.words[-1]) for side in (old, new))
    # Other code may act on a new major version.
    return len(name) <= 2 and before is not None and after is not None and before[1] == after[1]


def _is_next_version(old: Statement, new: Statement) -> bool:
    """As `Version version(3, 7, 0)` to `Version version(3, 7, 1)`."""
    pattern = rb"(.* (?i:version) (?:= (?:new )?\w+ )?[({] \d+ , )\d+ , \d+( .*)"
    before, after = (re.fullmatch(pattern, b" ".join(side.words)) for side in (old, new))
    return before is not None and after is not None and before.groups() == after.groups()


def _is_reworded(piece: DifferingParts) -> bool:
    """Sentences for sentences, which nothing is compared with."""
    statement = piece[1].statement
    is_compared = statement.role is Role.CASE or statement.condition is not None
    if is_compared or not EQUALITIES.isdisjoint(statement.words):
        return False
    sides = [[word for word in part.words if word != b"+"] for part in piece]
    old_gaps, new_gaps = (_GAP.findall(b" ".join(side)) for side in sides)
    are_sentences = all(sides) and all(idioms.is_sentence(word) for side in sides for word in side)
    return are_sentences and old_gaps == new_gaps


def _is_message(old: Statement, new: Statement, pieces: list[DifferingParts]) -> bool:
    """Whether only the wording differs in a message for people, or the values that it shows."""
    is_pattern = any(_PATTERN_MAKER.fullmatch(word) for word in new.words)
    if new.role in (Role.IF, Role.LOOP) or new.role is not old.role or is_pattern:
        return False
    starts = [_message_start(statement) for statement in (old, new)]
    if None in starts or any(is_name(word) and not _NAME.fullmatch(word) for word in new.words):
        return False
    old_texts, new_texts = (
        [word for piece in pieces for word in piece[is_new].words if is_text(word)]
        for is_new in (False, True)
    )
    are_phrases = all(re.search(rb"[a-z] | [a-z]", word) for word in old_texts[:1] + new_texts[:1])
    return (
        bool(old_texts and new_texts and are_phrases)
        and all(
            start is not None and (part.start >= start or any(map(is_text, part.words[-1:])))
            for piece in pieces
            for part, start in zip(piece, starts, strict=True)
        )
        and _keeps_other_arguments(old, new)
    )


def _keeps_other_arguments(old: Statement, new: Statement) -> bool:
    """What a message shows may come and go. Any other argument may be a cause or a code."""
    before, after = ([word for word in side.words if not is_text(word)] for side in (old, new))
    fewer, more = sorted((before, after), key=len)
    longer = old if more is before else new
    is_shown = b"+" in more or any(map(_GAP.search, longer.words))
    remaining = iter(more)
    gaps = [
        _GAP.findall(b" ".join([word for word in side.words if is_text(word)]))
        for side in (old, new)
    ]
    return (before == after and gaps[0] == gaps[1]) or (
        before != after and is_shown and all(word in remaining for word in fewer)
    )


def _message_start(statement: Statement) -> int | None:
    words = statement.words
    at = next((at for at, word in enumerate(words) if is_text(word) and b" " in word), None)
    if at is None or not idioms.is_for_people(statement, at):
        return None
    if any(is_text(word) and len(word) > 20 and not idioms.is_prose(word) for word in words):
        return None  # it holds a query or a pattern too
    while at and words[at - 1] not in (b"(", b",", b"=", b"return"):
        at -= 1
    return at


def _names_a_literal(piece: DifferingParts, source: bytes) -> bool:
    """A constant, and a literal or another constant that the file shows to have the same value."""
    values = []
    for text in (b"".join(part.words) for part in piece):
        if _NAMED_CONSTANT.fullmatch(text):
            declaration = rb"\b%b\b(?: *:[ \w&]+)?(?: *= *| +)([-\d\"'].*)" % text
            declared = re.findall(declaration, source)
            text = declared[0].partition(b";")[0].strip() if len(declared) == 1 else text
        values.append(text)
    has_a_name = any(_NAMED_CONSTANT.fullmatch(b"".join(part.words)) for part in piece)
    return has_a_name and values[0] == values[1]


def _is_split_off(new: Statement, pieces: list[DifferingParts], pair: MemberPair) -> bool:
    """A condition only loses tests, and a new `if`, which has its own finding, makes them."""
    if new.role is not Role.IF or any(part.words for _, part in pieces):
        return False
    lost = {name for part, _ in pieces for name in names_in(part.words)}
    return any(added.role is Role.IF and lost <= set(added.words) for added in pair.found.added)


def _is_same_logic(old: Statement, new: Statement, pair: MemberPair) -> bool:
    found, reach = pair.found, pair.reach
    before, after = found.words[old], found.words[new]
    if new.role is Role.IF or before[0] == after[0] == b"while":
        related = relation(tested(before), tested(after)) if before[0] == after[0] else None
        is_branch = new.role is Role.IF and bool(new.children)
        return bool(related) or (is_branch and reach.is_settled(new))
    if reach.is_choice(old) or reach.is_choice(new):
        return reach.is_settled(old) and reach.is_settled(new)
    if new.role is Role.CATCH:
        is_regrouped = any(each.role is Role.CATCH for each in (*found.removed, *found.added))
        return is_regrouped and _caught(found.old) == _caught(found.new)
    if new.role is old.role is Role.LOOP:
        return _only_test(old) is not None and _only_test(old) == _only_test(new)
    if BLOCK in before or BLOCK in after:
        return False
    old_start, old_value = _split_at_value(before)
    new_start, new_value = _split_at_value(after)
    return old_start == new_start and bool(relation(old_value, new_value, is_value=True))


def _only_test(loop: Statement) -> Words | None:
    """The condition of a loop that has nothing else, as `while (a)` and `for (; a; )` have."""
    if not (test := loop.condition) or loop.words[0] == b"do":
        return None
    around = loop.words[1 : test.start] + loop.words[test.end :]
    return None if names_in(around) else test.of(loop.words)


def _split_at_value(words: Words) -> tuple[Words, Words]:
    """`return` or `x =`, and what follows it."""
    if words[:1] == (b"return",):
        return words[:1], words[1:]
    start = words.index(b"=") + 1 if b"=" in words else 0
    return words[:start], words[start:]


def _caught(statements: list[Statement]) -> set[bytes]:
    handlers = (statement for statement in statements if statement.role is Role.CATCH)
    return {word for each in handlers for word in each.words if word[:1].isupper() or b"_" in word}
