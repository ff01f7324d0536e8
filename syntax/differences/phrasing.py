"""Chooses what to quote of a statement that changed: the parts that differ, and their place."""

import re

from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.structure.differing_parts import Differ, DifferingParts, Spell
from faultcast.syntax.structure.expressions import (
    AND,
    LEVEL_OF,
    OR,
    Span,
    Words,
    holds,
    is_name,
    is_wrapped,
    loosest,
    spans_between,
)
from faultcast.syntax.structure.quoting import Part, quoted, quoted_in_context
from faultcast.syntax.structure.statements import Role, Statement

_WHOLE = 64  # characters of a statement that is quoted whole
_PIECE = 44  # of a part that needs no narrowing down
_LONGEST = 120  # of a value that is quoted whole, when many of its parts differ
_MIN_PIECE = 3  # characters of a part that came or went, and can be told by itself
_MAX_PIECES = 2
_MAX_OPERANDS = 3  # that a sentence lists
_OPEN_TYPE_LIST = re.compile(r"\w<\w[^>]*$|^[^<]*\w>(?:\s|$)")  # a part cuts through `List<T>`
_VERBS = {AND: "needs", OR: "covers"}


def value_of(statement: Statement) -> Part:
    """What it tests, returns or assigns; or else all of it."""
    whole, words = Part.whole(statement), statement.words
    if statement.condition:
        return whole.within(statement.condition)
    if statement.role is Role.HEADER and b"=>" in words:
        return whole._replace(start=words.index(b"=>") + 1)
    if statement.role is Role.RETURN:
        return whole._replace(start=1)
    return whole._replace(start=statement.operator_at + 1) if statement.operator_at else whole


def _bare(part: Part) -> Part:
    while is_wrapped(part.words):
        part = part.within(Span(1, len(part.words) - 1))
    return part


def _has_same_frame(old: Part, new: Part, differ: Differ) -> bool:
    """Whether the statements are the same outside these parts."""
    one, other = old.statement, new.statement
    if one.target and other.target:
        same_sign = old.start and one.words[old.start - 1][-2:-1] in (b"", b":")
        return differ.spell_old(one.target) == differ.spell_new(other.target) and (
            one.words[old.start - 1] == other.words[new.start - 1] or bool(same_sign)
        )
    starts = differ.is_same(
        old._replace(start=0, end=old.start), new._replace(start=0, end=new.start)
    )
    return starts and one.words[old.end :] == other.words[new.end :]


def operand_change(old: Statement, new: Statement, differ: Differ) -> Description | None:
    """For a condition that only gains operands of `and` or `or`, or only loses some."""
    before, after = value_of(old), value_of(new)
    if not _has_same_frame(before, after, differ):
        return None
    before, after = _bare(before), _bare(after)
    level = min(loosest(before.words), loosest(after.words))
    signs = next((signs for signs in _VERBS if level == LEVEL_OF[min(signs)]), None)
    if signs is None:
        return None
    ones = _operands(before, signs, differ.spell_old)
    others = _operands(after, signs, differ.spell_new)
    shorter, longer = sorted((ones, others), key=len)
    if any(len(key) <= 2 and not is_name(key[0]) and key[0] != b"!" for key, _ in longer if key):
        return None  # `a or ""` chooses a value, and is no condition
    kept = [key for key, _ in shorter]
    extra = [_bare(part) for key, part in longer if key not in kept]
    keeps_order = [key for key, _ in longer if key in kept] == kept
    if not (extra and all(part.words for part in extra) and keeps_order):
        return None
    listed = described("list", *(part.quote for part in extra[:_MAX_OPERANDS]))
    if len(extra) > _MAX_OPERANDS:
        listed = described("and more", listed, len(extra) - _MAX_OPERANDS)
    if longer is others:
        return described(f"also {_VERBS[signs]}", quoted(old), listed)
    return described(f"no longer {_VERBS[signs]}", quoted(new), listed)


def _operands(condition: Part, signs: frozenset[bytes], spell: Spell) -> list[tuple[Words, Part]]:
    """Each with the spelling by which it is compared."""
    parts = map(condition.within, spans_between(condition.words, signs))
    return [(spell(part.words), part) for part in parts]


def whole_became(old: Statement, new: Statement) -> Description:
    return _edits([(Part.whole(old), Part.whole(new))])


def became(old: Statement, new: Statement, differ: Differ) -> Description:
    """Short statements are quoted whole, and long ones by the parts that differ."""
    one, other = Part.whole(old), Part.whole(new)
    if _is_lone_value(old) and _is_lone_value(new):
        return _in_context(old, new)
    before, after = value_of(old), value_of(new)
    is_framed = before != one and _has_same_frame(before, after, differ)
    if is_framed and new.condition and (new.role is Role.IF or b";" not in new.words):
        one, other = before, after
    is_arrow = is_framed and new.role is Role.HEADER
    if max(len(one.text), len(other.text)) <= _WHOLE and not is_arrow:
        return _edits([(one, other)])
    if not is_framed:
        before, after = one, other
    longest = max(len(before.text), len(after.text))
    pieces = [(before, after)]
    if longest > _WHOLE:
        smaller = list(differ.between(before, after, _is_readable))
        pieces = pieces if len(smaller) > _MAX_PIECES and longest <= _LONGEST else smaller
    by_text = {(gone.text, fresh.text): (gone, fresh) for gone, fresh in pieces}
    pieces = [
        piece for (before_text, after_text), piece in by_text.items() if before_text != after_text
    ]
    if _change_places(pieces, differ):
        pieces = [(_hull([gone for gone, _ in pieces]), _hull([fresh for _, fresh in pieces]))]
    is_scrap = any(
        len(gone.text + fresh.text) < _MIN_PIECE
        or (gone.text + fresh.text) in (other if gone.words else one).text
        for gone, fresh in pieces
        if not (gone.words and fresh.words)
    )
    is_scrap |= any(_OPEN_TYPE_LIST.search(part.text) for piece in pieces for part in piece)
    if not pieces or is_scrap or pieces == [(one, other)]:
        return _edits([(one, other)])
    if is_framed and new.target and new.target == old.target and b"_" not in new.target:
        return described("in value", _name(new), _edits(pieces))
    if is_arrow or pieces == [(before, after)]:
        return _edits([(one, other)] if new.role is Role.RETURN else pieces)
    return described("in statement", quoted(new), _edits(pieces))


def _is_lone_value(statement: Statement) -> bool:
    """Whether it is one word, as the result of a branch may be."""
    is_one_word = len(statement.words) == 1 and not statement.children
    return is_one_word and statement.role is Role.PLAIN and not statement.is_declaration


def _in_context(old: Statement, new: Statement) -> Description:
    """A bare `3` says nothing without the code that it is the value of."""
    before, after = quoted_in_context(old), quoted_in_context(new)
    if before and after:
        return described("became", before, after)
    holder = next((each for each in new.ancestors() if each.role is not Role.ELSE), None)
    edit = whole_became(old, new)
    return described("in statement", quoted(holder), edit) if holder else edit


def _change_places(pieces: list[DifferingParts], differ: Differ) -> bool:
    """Whether code that one piece loses is what another gains, so that neither became the other."""
    lost = [differ.spell_old(gone.words) for gone, _ in pieces]
    gained = [differ.spell_new(fresh.words) for _, fresh in pieces]
    return any(
        words and (words == other or (len(words) >= _MIN_PIECE and holds(other, words)))
        for at, words in enumerate(lost)
        for other_at, other in enumerate(gained)
        if at != other_at
    )


def _hull(parts: list[Part]) -> Part:
    start, end = min(part.start for part in parts), max(part.end for part in parts)
    return parts[0]._replace(start=start, end=end)


def _is_readable(part: Part) -> bool:
    """Short, and one expression."""
    is_short = len(part.words) < _PIECE and len(part.text) <= _PIECE
    return is_short and loosest(part.words) > LEVEL_OF[b","]


def _name(statement: Statement) -> str:
    if len(statement.target) == 1:
        return statement.target[0].decode(errors="replace")
    return Part(statement, 0, statement.operator_at or 0).quote


def _edits(pieces: list[DifferingParts]) -> Description:
    edits = [
        described("became", old.quote, new.quote)
        if old.words and new.words
        else described("gone" if old.words else "new", old.quote or new.quote)
        for old, new in pieces[:_MAX_PIECES]
    ]
    joined = described("both", *edits) if edits[1:] else edits[0]
    return described("among other edits", joined) if len(pieces) > _MAX_PIECES else joined
