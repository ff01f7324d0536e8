"""Conditions, bounds, constants, arguments and values that changed within one statement."""

import re
from collections.abc import Iterator

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Finding, Kind, Said
from faultcast.syntax.differences.harmless import is_harmless
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.phrasing import became, operand_change, value_of
from faultcast.syntax.differences.signatures import follows_signature
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.differing_parts import Differ, DifferingParts
from faultcast.syntax.structure.expressions import (
    AND,
    OR,
    ORDERINGS,
    Words,
    calls,
    closing,
    holds,
    outermost,
    split,
    unwrapped,
    word_set,
)
from faultcast.syntax.structure.quoting import Part, quote, quoted
from faultcast.syntax.structure.statements import Role, Statement

_CONSTANT = re.compile(
    rb"-?\.?\d.*|\w{0,2}[\"'`].*|/.+/\w*|(?i:true|false|null|nil|none)|[A-Z][A-Z0-9_]+", re.DOTALL
)
_RANGES = ORDERINGS | word_set(b".. ..= ..< until range")
_SIGNS = word_set(b"- . * , ::")
_TESTS = (Role.IF, Role.LOOP, Role.CASE, Role.SWITCH, Role.CATCH)
_WIDTHS = {
    name: bits
    for bits, names in {
        8: b"byte i8 u8 int8_t uint8_t",
        16: b"short i16 u16 int16_t uint16_t",
        32: b"int uint float i32 u32 f32 int32_t uint32_t Int",
        64: b"long ulong double i64 u64 f64 int64_t uint64_t size_t Long",
    }.items()
    for name in names.split()
}
_DISCARDS = word_set(b"ok unwrap_or unwrap_or_default runCatching getOrNull")
_MAX_WORDS = 3000  # of a statement


def rewrite(
    old: Statement, new: Statement, pair: MemberPair, around: Surroundings, source: SourceFile
) -> Finding | None:
    """`source` is the file that holds `new`."""
    before, after = pair.found.words[old], pair.found.words[new]
    if not (before and after) or len(before) + len(after) > _MAX_WORDS:
        return None
    one, other = (value_of(it) if it.role is Role.HEADER else Part.whole(it) for it in (old, new))
    if old.target and before[: len(old.target) + 1] == after[: len(old.target) + 1]:
        one, other = value_of(old), value_of(new)
    pieces = list(pair.differ.between(one, other))
    if not pieces or follows_signature(before, after, around):
        return None
    said = _lost_check(old, new, pair)
    if not said and not is_harmless(old, new, pieces, pair, source):
        said = _describe(old, new, pieces, pair)
    fresh = {word for _, part in pieces for word in part.words}
    follows = not fresh.isdisjoint(around.own_names[True])
    size = sum(len(part.words) for piece in pieces for part in piece)
    return said and Finding(*said, old, new, size, follows)


def redeclarations(found: Alignment) -> Iterator[Finding]:
    """What the comparison of values leaves out: a lost modifier, or a narrower number."""
    for old in found.old:
        new = found.partner.get(old)
        if new is None or new.words == old.words:
            continue
        if word := idioms.lost_safety_word(old, new):
            text = f"{quoted(new)} is no longer `{word.decode()}`."
            yield Finding(Kind.LOCK_REMOVED, text, old, new, 1)
        elif old.is_declaration and old.target and found.is_kept(old):
            was, now = _number_types(old), _number_types(new)
            if len(was) == len(now) == 1 and _WIDTHS[now[0]] < _WIDTHS[was[0]]:
                name, wide, narrow = (
                    quote(words[0].decode(errors="replace")) for words in (new.target, was, now)
                )
                text = f"{name} narrows from {wide} to {narrow}."
                yield Finding(Kind.VALUE_CHANGED, text, old, new, 2)


def _number_types(declaration: Statement) -> list[bytes]:
    return [word for word in declaration.words[: declaration.operator_at] if word in _WIDTHS]


def _lost_check(old: Statement, new: Statement, pair: MemberPair) -> Said | None:
    """A value that is no longer validated, or an error that is no longer looked at."""
    before, after = pair.found.words[old], pair.found.words[new]
    catch = next((it for it in new.ancestors() if it.role is Role.CATCH), None)
    if old.role is Role.THROW and catch and not idioms.passes_error_on(catch):
        text = f"{quoted(catch)} no longer passes the error on: it ends with {quoted(new)}."
        return Kind.EXCEPTION_SWALLOWED, text
    if (
        old.role is Role.TRY
        and len(after) == 1
        and not any(map(idioms.is_cleanup, pair.found.added))
    ):
        return Kind.CLEANUP_REMOVED, f"{quoted(old)} no longer closes its resources."
    drops_error = b"err" in old.target and b"_" in new.target and b"err" not in new.target
    if before[-1] == b"?" and b"?" not in after and holds(after, _value(before[:-1])):
        drops_error = new.target == (b"_",) or not _DISCARDS.isdisjoint(after[len(before) - 1 :])
    if drops_error and not any(b"err" in it.words for it in pair.found.removed):
        return Kind.EXCEPTION_SWALLOWED, f"{quoted(new)} now ignores the error."
    is_bare = new.target and not any(calls(after)) and holds(_value(before), _value(after))
    if (
        is_bare
        and idioms.is_validation(old)
        and not any(map(idioms.is_validation, pair.found.added))
    ):
        text = f"{quoted(new)} no longer goes through {quote(value_of(old).text)}."
        return Kind.VALIDATION_REMOVED, text
    return None


def _value(words: Words) -> Words:
    return words[words.index(b"=") + 1 :] if b"=" in words else words


def _describe(
    old: Statement, new: Statement, pieces: list[DifferingParts], pair: MemberPair
) -> Said | None:
    kind = _kind(old, new, pieces, pair.differ)
    if kind is None:
        return None
    if text := operand_change(old, new, pair.differ):
        return Kind.CONDITION_CHANGED, text
    if not (text := became(old, new, pair.differ)):
        return None
    if kind in (Kind.VALUE_CHANGED, Kind.CONSTANT_CHANGED) and (test := _bounded(new, pair)):
        return Kind.BOUND_CHANGED, f"{text[:-1]}, which changes the limit in {quoted(test)}."
    return kind, text


def _bounded(assignment: Statement, pair: MemberPair) -> Statement | None:
    """An unchanged test that holds something against the variable that is assigned."""
    found, target = pair.found, assignment.target
    if not target or assignment.words[assignment.operator_at or 0] not in (b"=", b":="):
        return None
    for later in found.new[found.new.index(assignment) :]:
        if later.condition and found.is_kept(later):
            for test in map(unwrapped, split(later.condition.of(later.words), AND | OR)):
                at = next(outermost(test, ORDERINGS), 0)
                if at and test[at + 1 :] == target and not _CONSTANT.fullmatch(test[0]):
                    return later
    return None


def _kind(
    old: Statement, new: Statement, pieces: list[DifferingParts], differ: Differ
) -> Kind | None:
    role = new.role
    gone = {word for part, _ in pieces for word in differ.spell_old(part.words)}
    fresh = {word for _, part in pieces for word in differ.spell_new(part.words)}
    is_constant = bool(gone and fresh) and all(map(_CONSTANT.fullmatch, (gone ^ fresh) - _SIGNS))
    is_constant &= gone != fresh
    if role is Role.HEADER:
        return _header_kind(old, new, pieces, is_constant)
    if role is Role.ANNOTATION:
        is_same = old.words[:2] == new.words[:2] and not idioms.is_remark(new)
        return Kind.ARGUMENT_CHANGED if is_same else None
    if role in _TESTS:
        if role is Role.LOOP and _is_other_form(old, new):
            return None  # the same loop in another form, as a rule
        is_step = is_constant or gone ^ fresh <= _RANGES | word_set(b"+ - 1")
        is_bound = not _RANGES.isdisjoint(new.words) and (is_step or _moves_limit(old, new))
        return Kind.BOUND_CHANGED if is_bound else Kind.CONDITION_CHANGED
    if role is not old.role:
        return Kind.RETURN_CHANGED
    if role is Role.THROW:
        thrown = [next((name for name, _ in calls(it.words)), None) for it in (old, new)]
        return Kind.CALL_CHANGED if thrown[0] != thrown[1] else None
    if role is Role.TRY and 1 in (len(old.words), len(new.words)):
        return None  # it gains or loses its resources
    if role is Role.JUMP:
        return Kind.EXIT_ADDED if old.words[0] != new.words[0] else None
    if _is_only_declared(old) or _is_only_declared(new) or _is_only_stored(old, new):
        return None
    if new.is_declaration and len(split(old.words, (b"=",))) != len(split(new.words, (b"=",))):
        return None  # several variables in one declaration, and now otherwise
    if is_constant and role is not Role.RETURN:
        return Kind.CONSTANT_CHANGED
    if all(_is_argument(part) for _, part in pieces):
        return Kind.ARGUMENT_CHANGED
    if role is Role.RETURN or _is_result(new):
        return Kind.RETURN_CHANGED
    return Kind.VALUE_CHANGED if new.target else Kind.CALL_CHANGED


def _header_kind(
    old: Statement, new: Statement, pieces: list[DifferingParts], is_constant: bool
) -> Kind | None:
    """Only a default value counts, or a body that is one expression."""
    if b"=>" in old.words and b"=>" in new.words:
        return None if old.has_body or new.has_body else Kind.RETURN_CHANGED
    is_default = all(new.words[part.start - 1 : part.start] == (b"=",) for _, part in pieces)
    return Kind.CONSTANT_CHANGED if is_constant and is_default else None


def _is_other_form(old: Statement, new: Statement) -> bool:
    tests = [it.condition and it.condition.of(it.words) for it in (old, new)]
    is_same_test = old.words[0] != new.words[0] and tests[0] == tests[1]
    return is_same_test or (old.condition is None) != (new.condition is None)


def _moves_limit(old: Statement, new: Statement) -> bool:
    """`a < b` became `a < c`."""
    tests = [it.condition.of(it.words) for it in (old, new) if it.condition]
    if len(tests) < 2 or tests[0] == tests[1]:
        return False
    before, after = tests
    signs, new_signs = (list(outermost(test, ORDERINGS | AND | OR)) for test in tests)
    if signs != new_signs or len(signs) != 1:
        return False
    [at] = signs
    return before[: at + 1] == after[: at + 1] and before[at] in ORDERINGS


def _is_only_declared(statement: Statement) -> bool:
    """With no value; or a macro around whole declarations."""
    words = statement.words
    if statement.parent is None and words[1:3] == (b"!", b"{"):
        return True
    is_built = statement.parent is not None and words[-1] == b")"  # as in `Lock lock(mutex)`
    return statement.is_declaration and statement.operator_at is None and not is_built


def _is_only_stored(old: Statement, new: Statement) -> bool:
    """The same value, whose variable is new or gone."""
    is_other = not (old.target and new.target) or old.is_declaration or new.is_declaration
    return is_other and old.target != new.target and value_of(old).words == value_of(new).words


def _is_argument(part: Part) -> bool:
    words = part.statement.words
    return any(
        at < part.start and part.end <= closing(words, at) for _, at in calls(words[: part.start])
    )


def _is_result(statement: Statement) -> bool:
    """A function's last expression, in languages that return it."""
    parent = statement.parent
    is_last = parent is not None and parent.role is Role.HEADER and parent.children[-1] is statement
    kind = statement.node.type
    is_value = not any(it in kind for it in ("statement", "call", "invocation"))
    return is_last and is_value and not statement.target
