"""Conditions, bounds, constants, arguments and values that changed within one statement."""

import re

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.declarations import changed_header, lost_protection
from faultcast.syntax.differences.findings import Answer, Finding, Told, told
from faultcast.syntax.differences.harmless import why_harmless
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.order import swaps_branches
from faultcast.syntax.differences.pairing import are_versions
from faultcast.syntax.differences.phrasing import became, operand_change, value_of, whole_became
from faultcast.syntax.differences.records import Harmless, Kind, described
from faultcast.syntax.differences.signatures import follows_signature
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.differing_parts import Differ, DifferingParts
from faultcast.syntax.structure.expressions import (
    AND,
    OR,
    ORDERINGS,
    Words,
    calls,
    closing,
    holds,
    is_name,
    name_parts,
    operands_beside,
    outermost,
    split,
    unwrapped,
)
from faultcast.syntax.structure.quoting import Part, quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_SHOWN_VARIABLE = re.compile(rb"\{([a-z_]\w*)[}:.]")  # in a string
_SEVERAL_WORDS = re.compile(rb"(?:[A-Za-z']+,? ){3}[a-z]")
_RANGES = ORDERINGS | word_set(b".. ..= ..< until range")
_SIGNS = word_set(b"- . * , ::")
_TESTS = (Role.IF, Role.LOOP, Role.CASE, Role.SWITCH, Role.CATCH)
_STEPS = _RANGES | word_set(b"+ - 1")
_NEAR = 4  # statements
_MAX_WORDS = 3000  # of two statements that are compared part by part


def rewrite(old: Statement, new: Statement, pair: MemberPair, around: Surroundings) -> Finding:
    """The finding for a statement whose two versions are spelled differently."""
    before, after = pair.found.words[old], pair.found.words[new]
    pieces = []
    if before and after and len(before) + len(after) <= _MAX_WORDS:
        one, other = Part.whole(old), Part.whole(new)
        if old.target and before[: len(old.target) + 1] == after[: len(old.target) + 1]:
            one, other = value_of(old), value_of(new)
        pieces = list(pair.differ.between(one, other))
    if not pieces:
        return Finding(Told(Kind.CODE_CHANGED, whole_became(old, new)), old, new)
    are_remarks = idioms.is_remark(old) and idioms.is_remark(new)
    if are_remarks and idioms.forbids_use(old) == idioms.forbids_use(new):
        answer: Told | Harmless = Harmless.REMARK
    elif new.role is not Role.HEADER and follows_signature(before, after, around):
        answer = Harmless.FOLLOWS_SIGNATURE
    else:
        answer = (
            lost_protection(old, new, pair)
            or _lost_check(old, new, pair)
            or why_harmless(old, new, pieces, pair)
            or _with_swap(_describe(old, new, pieces, pair), old, new, pair)
        )
    return Finding(answer, old, new)


def _with_swap(answer: Told, old: Statement, new: Statement, pair: MemberPair) -> Told:
    """A condition would seem to be reversed, if it were not said that its branches swapped too."""
    if not swaps_branches(pair.found, old, new):
        return answer
    return answer._replace(description=described("branches swapped", answer.description))


def _lost_check(old: Statement, new: Statement, pair: MemberPair) -> Answer:
    """A value that is no longer validated, or an error that is no longer looked at."""
    found, habits = pair.found, new.habits
    before, after = found.words[old], found.words[new]
    catch = next((above for above in new.ancestors() if above.role is Role.CATCH), None)
    if old.role is Role.THROW and catch and not idioms.passes_error_on(catch):
        return told(Kind.EXCEPTION_SWALLOWED, "rethrow replaced", quoted(catch), quoted(new))
    if old.role is Role.TRY and len(after) == 1 and not any(map(idioms.is_cleanup, found.added)):
        return told(Kind.CLEANUP_REMOVED, "resources not closed", quoted(old))
    loses_throw = old.role is not Role.THROW and b"throw" in before and b"throw" not in after
    if loses_throw and not any(b"throw" in each.words for each in found.added):
        return Told(Kind.GUARD_REMOVED, became(old, new, pair.differ))  # as in `a ?? throw e`
    error, operator = habits.error_variable, habits.error_operator
    drops_error = old.target[-1:] == (error,) and new.target[-1:] == (b"_",)
    if before[-1] == operator and operator not in after and holds(after, _value(before[:-1])):
        is_discarded = not habits.error_discards.isdisjoint(after[len(before) - 1 :])
        drops_error = new.target == (b"_",) or is_discarded
    if drops_error and not any(error in gone.words for gone in found.removed):
        return told(Kind.EXCEPTION_SWALLOWED, "ignores error", quoted(new))
    is_bare = new.target and not any(calls(after)) and holds(_value(before), _value(after))
    if is_bare and idioms.is_validation(old) and not any(map(idioms.is_validation, found.added)):
        return told(Kind.VALIDATION_REMOVED, "skips call", quoted(new), value_of(old).quote)
    return None


def _value(words: Words) -> Words:
    return words[words.index(b"=") + 1 :] if b"=" in words else words


def _describe(
    old: Statement, new: Statement, pieces: list[DifferingParts], pair: MemberPair
) -> Told:
    if _has_other_initial_value(old, new):
        return Told(
            Kind.DEFAULT_CHANGED,
            became(old, new, pair.differ) if new.target and old.target else whole_became(old, new),
        )
    if all(map(_is_other_fallback, pieces)):
        return Told(Kind.DEFAULT_CHANGED, became(old, new, pair.differ))
    if new.role is Role.HEADER and not _is_in_arrow_body(pieces):
        return changed_header(old, new, pair)
    if not are_versions(old, new, pair) or _new_guard_before(new, pair):
        return told(Kind.CODE_CHANGED, "old and new", quoted(old), quoted(new))
    if operands := operand_change(old, new, pair.differ):
        return Told(Kind.CONDITION_CHANGED, operands)
    kind, sentence = _kind(old, new, pieces, pair.differ), became(old, new, pair.differ)
    if sides := _equal_case(old, new):
        return told(Kind.BOUND_CHANGED, "differs when equal", sentence, *sides)
    if kind in (Kind.VALUE_CHANGED, Kind.CONSTANT_CHANGED) and (test := _bounded(new, pair)):
        return told(Kind.BOUND_CHANGED, "changes limit", sentence, quoted(test))
    return Told(kind, sentence)


def _has_other_initial_value(old: Statement, new: Statement) -> bool:
    """Whether a default has another value, or a field gains or loses a literal one."""
    is_default = b"default" in name_parts(b"".join(new.target[-1:])) and new.parent is None
    if is_default and old.target == new.target and _value(old.words) != _value(new.words):
        return True
    values = [
        side.words[-1]
        if side.words[-2:-1] == (b"=",) and idioms.is_constant(side.words[-1])
        else b""
        for side in (old, new)
    ]
    is_set_once = (b"=" in old.words) != (b"=" in new.words)
    is_member = new.parent is None and (is_set_once or new.role is Role.HEADER)
    return is_member and values[0] != values[1] and not set(values) <= idioms.ZERO_VALUES


def _is_other_fallback(piece: DifferingParts) -> bool:
    """As the `30` of `timeout ?? 30`."""
    return all(
        len(part.words) == 1
        and idioms.is_constant(part.words[0])
        and part.statement.words[part.start - 1] in (b"??", b"?:")
        for part in piece
    )


def _new_guard_before(leaving: Statement, pair: MemberPair) -> Statement | None:
    """A new `if` just above an exit, which may keep the old result for some of the cases."""
    if leaving.role not in EXITS or leaving.parent is None:
        return None
    siblings = leaving.parent.children
    above = siblings[: siblings.index(leaving)][-_NEAR:]
    new_ifs = (each for each in above[::-1] if each.role is Role.IF and each in pair.found.added)
    return next(filter(idioms.exit_of, new_ifs), None)


def _is_in_arrow_body(pieces: list[DifferingParts]) -> bool:
    return all(b"=>" in part.statement.words[: part.start] for piece in pieces for part in piece)


def _equal_case(old: Statement, new: Statement) -> tuple[str, str] | None:
    """If only `a < b` became `a <= b`, or the like, its two sides."""
    words = new.words
    if len(old.words) != len(words):
        return None
    differing = [at for at, word in enumerate(words) if word != old.words[at]]
    signs = {side[at] for side in (old.words, words) for at in differing}
    if len(differing) != 1 or signs not in ({b"<", b"<="}, {b">", b">="}):
        return None
    left, right = operands_beside(words, differing[0])
    return Part(new, *left).quote, Part(new, *right).quote


def _bounded(assignment: Statement, pair: MemberPair) -> Statement | None:
    """An unchanged test that holds something against the variable that is assigned."""
    found, target = pair.found, assignment.target
    if not target or assignment.words[assignment.operator_at or 0] not in (b"=", b":="):
        return None
    for later in found.new[found.new.index(assignment) :]:
        if later.condition and found.is_kept(later):
            for test in map(unwrapped, split(later.condition.of(later.words), AND | OR)):
                at = next(outermost(test, ORDERINGS), 0)
                if at and test[at + 1 :] == target and not idioms.is_constant(test[0]):
                    return later
    return None


def _kind(old: Statement, new: Statement, pieces: list[DifferingParts], differ: Differ) -> Kind:
    role = new.role
    gone = {word for part, _ in pieces for word in differ.spell_old(part.words)}
    fresh = {word for _, part in pieces for word in differ.spell_new(part.words)}
    is_constant = _is_other_constant(gone - fresh - _SIGNS, fresh - gone - _SIGNS)
    if role in _TESTS:
        is_step = is_constant or gone ^ fresh <= _STEPS
        is_bound = not _RANGES.isdisjoint(new.words) and (is_step or _moves_limit(old, new))
        return Kind.BOUND_CHANGED if is_bound else Kind.CONDITION_CHANGED
    if role is not old.role or role is Role.HEADER:
        return Kind.RETURN_CHANGED
    if role is Role.TRY:
        return Kind.CODE_CHANGED
    if role is Role.JUMP:
        return Kind.EXIT_ADDED
    if role is Role.THROW and next(calls(old.words), None) != next(calls(new.words), None):
        return Kind.CALL_CHANGED
    if new.is_declaration and new.operator_at is None and new.words[-1] != b")":
        return Kind.DECLARATION_CHANGED
    if is_constant and role is not Role.RETURN:
        return Kind.CONSTANT_CHANGED
    if role is Role.ANNOTATION or all(_is_argument(part) for _, part in pieces):
        return Kind.ARGUMENT_CHANGED
    if role is Role.RETURN or _is_result(new):
        return Kind.RETURN_CHANGED
    if new.target:
        return Kind.VALUE_CHANGED
    return Kind.CALL_CHANGED if any(calls(new.words)) else Kind.CODE_CHANGED


def _is_other_constant(gone: set[bytes], fresh: set[bytes]) -> bool:
    """A literal that gets a name, or loses it, may well keep its value."""
    are_named = [any(is_name(word) and word.isupper() for word in side) for side in (gone, fresh)]
    are_constant = bool(gone and fresh) and all(map(idioms.is_constant, gone | fresh))
    shown = [set(_SHOWN_VARIABLE.findall(b" ".join(side))) for side in (gone, fresh)]
    is_wording = any(idioms.is_long_text(word) or _is_words(word) for word in gone | fresh)
    are_constant &= shown[0] == shown[1] and not is_wording
    return are_constant and are_named[0] == are_named[1]


def _is_words(word: bytes) -> bool:
    """A sentence in any language is seldom a setting."""
    text = word.replace(b"\3", b" ")  # A spelled word hides its spaces.
    has_words = _SEVERAL_WORDS.search(text) is not None or not text.isascii()
    return idioms.is_sentence(text) or (idioms.is_prose(text) and has_words)


def _moves_limit(old: Statement, new: Statement) -> bool:
    """`a < b` became `a < c`."""
    tests = [side.condition.of(side.words) for side in (old, new) if side.condition]
    if len(tests) < 2 or tests[0] == tests[1]:
        return False
    before, after = tests
    signs, new_signs = (list(outermost(test, ORDERINGS | AND | OR)) for test in tests)
    if signs != new_signs or len(signs) != 1:
        return False
    [at] = signs
    return before[: at + 1] == after[: at + 1] and before[at] in ORDERINGS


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
    is_value = not any(sign in kind for sign in ("statement", "call", "invocation"))
    return is_last and is_value and not statement.target
