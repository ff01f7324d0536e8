"""Changes to how something is declared: its type, its modifiers, or a function's header."""

import re
from collections import Counter
from collections.abc import Iterator

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Answer, Finding, Told, told
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.phrasing import became, whole_became
from faultcast.syntax.differences.records import Description, Harmless, Kind, described
from faultcast.syntax.differences.signatures import parameters
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.habits import CLASS_CAST, word_set
from faultcast.syntax.structure.expressions import INERT, Words, is_name, outermost
from faultcast.syntax.structure.functions import text_of
from faultcast.syntax.structure.quoting import Part, quoted
from faultcast.syntax.structure.statements import Role, Statement

# Callers must treat a function differently when one of these comes or goes.
_CONTRACT_WORDS = word_set(b"async suspend await")
_FOR_OTHER_CODE = word_set(b"public pub export override #define")
_SHORT = 64  # characters
_NOTHINGS = word_set(b"None null undefined")  # their place in a union is a matter of style
_FIXED = word_set(b"const final readonly val")


def redeclaration(
    old: Statement, new: Statement, pair: MemberPair, around: Surroundings
) -> Iterator[Finding]:
    """For two statements that are spelled alike. Spelling leaves out types, modifiers and names."""
    if old.words == new.words and (INERT not in old.words or _erased(old) == _erased(new)):
        return
    answer = lost_protection(old, new, pair) or _other_declaration(old, new, pair)
    if not answer and new.parent is None and _has_other_types(old, new, around):
        answer = Told(Kind.DECLARATION_CHANGED, _types_became(old, new))
    if not answer and _casts_to_other_type(old, new, around):
        answer = Told(Kind.VALUE_CHANGED, whole_became(old, new))
    if not answer and _is_renamed_alone(new, pair, around):
        answer = Told(Kind.DECLARATION_CHANGED, whole_became(old, new))
    yield Finding(answer or _why_alike(old, new, pair), old, new)


def other_owner(pair: MemberPair) -> Iterator[Finding]:
    """An override acts for the type that holds it, and a method needs a type around it."""
    old, new = (each.owner.rpartition(b".")[2] for each in (pair.old, pair.new))
    if old == new or not pair.new.function:
        return
    header = pair.found.new[0]
    if pair.new.overrides or (b"self" in header.words and not (old and new)):
        places = (name.decode(errors="replace") or described("top level") for name in (old, new))
        answer = told(Kind.CODE_CHANGED, "moved between", quoted(header), *places)
        yield Finding(answer, pair.found.old[0], header)


def _casts_to_other_type(old: Statement, new: Statement, around: Surroundings) -> bool:
    """A cast to a class may come or go, but one to another class fails for other values."""
    if CLASS_CAST not in new.habits.respellings:
        return False
    before, after = (
        [cast.split()[-2] for cast in re.findall(CLASS_CAST.pattern, b" ".join(side.words))]
        for side in (old, new)
    )
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return any(one != other and not around.is_renamed(one, other) for one, other in pairs)


def _is_renamed_alone(new: Statement, pair: MemberPair, around: Surroundings) -> bool:
    """Whether other code relies on a member's name, and nothing else in the change follows it."""
    if new.parent or pair.old.name == pair.new.name:
        return False
    is_prototype = not (new.has_body or new.operator_at) and b"(" in new.words
    words = {word.lower() for each in (new, *new.children[:1]) for word in each.words}
    is_left_in_file = re.search(rb"\b%b\b" % re.escape(pair.old.name), pair.file.after.text)
    if is_left_in_file and pair.new.name == b"_" + pair.old.name:
        return True  # it becomes private, and the old name is kept for a warning
    if not (is_prototype or "enum" in new.node.type or words & _FOR_OTHER_CODE or is_left_in_file):
        return False
    hunks = (hunk for edit in around.edits for hunk in edit.hunks)
    return sum(hunk.new.code.count(pair.new.name) for hunk in hunks) == 1


def lost_protection(old: Statement, new: Statement, pair: MemberPair) -> Answer:
    """A modifier that made the code safe is gone, or one that callers rely on came or went."""
    lost = set(old.words) - set(new.words)
    if safety := sorted(lost & old.habits.thread_safety_words):
        return told(Kind.LOCK_REMOVED, "no longer", quoted(new), safety[0].decode())
    was_managed = old.is_declaration and idioms.is_cleanup(old) and not idioms.is_cleanup(new)
    if was_managed and not any(map(idioms.is_cleanup, pair.found.added)):
        return told(Kind.CLEANUP_REMOVED, "no longer closed", whole_became(old, new))
    if old.words.count(b"=>") != new.words.count(b"=>"):
        return None  # the word may belong to an inner function that now stands elsewhere
    for word in sorted(_CONTRACT_WORDS):
        before, after = (_count_own(side, word) for side in (old, new))
        is_alone = [w for w in old.words if w != word] == [w for w in new.words if w != word]
        if before > after and (is_alone or new.role is Role.HEADER):
            return told(Kind.CONTRACT_CHANGED, "loses word", quoted(new), word.decode())
        if after > before and new.role is Role.HEADER:
            return told(Kind.CONTRACT_CHANGED, "gains word", quoted(new), word.decode())
    return None


def _count_own(statement: Statement, word: bytes) -> int:
    """In a header, a word between brackets belongs to a parameter."""
    if statement.role is Role.HEADER and b"=>" not in statement.words:
        return len(list(outermost(statement.words, (word,))))
    return statement.words.count(word)


def changed_header(old: Statement, new: Statement, pair: MemberPair) -> Told:
    """For the header of a function or a type."""
    before, after = (_defaults(pair.found.words[header], pair.new.name) for header in (old, new))
    sentence = became(old, new, pair.differ)
    if any(before[name] and before[name] != after[name] for name in before.keys() & after.keys()):
        return Told(Kind.DEFAULT_CHANGED, sentence)
    return Told(Kind.DECLARATION_CHANGED, sentence)


def _defaults(header: Words, name: bytes) -> dict[Words, Words]:
    """Each parameter, up to any `=`, and its default value, which may be empty."""
    defaults = {}
    for parameter in parameters(header, name):
        sign = next(outermost(parameter, (b"=",)), len(parameter))
        defaults[parameter[:sign]] = parameter[sign + 1 :]
    return defaults


def _other_declaration(old: Statement, new: Statement, pair: MemberPair) -> Answer:
    if not (old.operator_at and new.operator_at):
        return None
    before, after = _declarers(old, pair, is_new=False), _declarers(new, pair, is_new=True)
    if before == after:
        return None
    is_field = new.parent is None and old.is_declaration and new.is_declaration
    if bool(before) != bool(after) and not is_field:
        if _is_declared_apart(old if after else new, pair) or (
            old.is_declaration and new.is_declaration
        ):
            return Harmless.SAME_LOGIC
        pattern = "now declares" if after else "now assigns"
        return told(Kind.CONTRACT_CHANGED, pattern, whole_became(old, new))
    widths = old.habits.number_widths
    was, now = ([word for word in side if word in widths] for side in (before, after))
    if len(was) == len(now) == 1 and widths[now[0]] < widths[was[0]]:
        name = new.target[-1].decode(errors="replace")
        return told(Kind.VALUE_CHANGED, "narrows", name, was[0].decode(), now[0].decode())
    differing = set(before) ^ set(after)
    is_inferred = not old.habits.inferred_types.isdisjoint(differing) and not (was or now)
    if differing <= _FIXED | old.habits.inferred_types or (is_inferred and new.parent is not None):
        return Harmless.TYPES
    return Told(Kind.DECLARATION_CHANGED, whole_became(old, new))


def _declarers(statement: Statement, pair: MemberPair, *, is_new: bool) -> Words:
    """The type and the modifiers of a declaration. A plain assignment has none."""
    at = statement.operator_at or 0
    left = tuple(word for word in statement.words[:at] if word not in statement.target)
    sign = statement.words[at : at + 1] if statement.words[at] == b":=" else ()
    return (*pair.spellings[is_new].spell(left), *sign)


def _is_declared_apart(assignment: Statement, pair: MemberPair) -> bool:
    """Whether its variable's declaration was only split off it, or joined with it."""
    found = pair.found
    side = found.added if assignment in found.new else found.removed
    names = set(filter(is_name, assignment.target))
    return any(each.is_declaration and not names.isdisjoint(each.words) for each in side)


def _erased(statement: Statement) -> list[bytes]:
    """The code that does nothing at run time, without its comments."""
    tokens = zip(statement.tokens, statement.words, strict=True)
    texts = (text_of(token) + b"\n" for token, word in tokens if word == INERT)
    return [b" ".join(statement.language.lexer.lex(text).code.split()) for text in texts]


def _types_became(old: Statement, new: Statement) -> Description:
    """A long header is told by the first of its types that differs."""
    before, after = (
        [Part(side, at, at + 1) for at, word in enumerate(side.words) if word == INERT]
        for side in (old, new)
    )
    kinds = [[part.statement.tokens[part.start].type for part in side] for side in (before, after)]
    pairs = zip(before, after, strict=True) if kinds[0] == kinds[1] else ()
    differing = next(((one, other) for one, other in pairs if one.text != other.text), None)
    if differing is None or len(quoted(new)) <= _SHORT:
        return whole_became(old, new)
    edit = described("became", *(part.quote.lstrip(": ") for part in differing))
    return described("in statement", quoted(new), edit)


def _has_other_types(old: Statement, new: Statement, around: Surroundings) -> bool:
    """A member's types are a promise to its users. To state one for the first time changes none."""
    if _promises(old) != _promises(new):
        return True
    before, after = _type_names(old), _type_names(new)
    gone, fresh = Counter(before) - Counter(after), Counter(after) - Counter(before)
    stated = len(_erased(new)) - len(_erased(old))
    if (stated > 0 and not gone) or (stated < 0 and not fresh):
        return False
    if not (gone or fresh):
        was, now = ([name for name in side if name not in _NOTHINGS] for side in (before, after))
        return was != now
    return not (
        len(gone) == len(fresh)
        and all(any(around.is_renamed(name, other) for other in fresh) for name in gone)
    )


def _promises(member: Statement) -> set[str]:
    """Whether it takes type parameters, and whether it is a final class or method."""
    kinds = {member.tokens[at].type for at in outermost(member.words, (INERT,))}
    return kinds & (
        {"type_parameters", "final"} if member.role is Role.HEADER else {"type_parameters"}
    )


def _type_names(statement: Statement) -> list[bytes]:
    """Without qualifiers, and with one name for each type that has several."""
    synonyms = statement.habits.type_synonyms
    words = re.findall(rb"\w+\b(?!\.)|[&?]|\[\]", b" ".join(_erased(statement)))
    return list(filter(None, (synonyms.get(word, word) for word in words)))


def _why_alike(old: Statement, new: Statement, pair: MemberPair) -> Harmless:
    before, after = pair.spellings
    if not {*after.locals, *after.renames}.isdisjoint(new.words):
        return Harmless.RENAMED
    for statement, spelling in ((old, before), (new, after)):
        if not {*spelling.values, *spelling.constants}.isdisjoint(statement.words):
            return Harmless.NAMED_VALUE
    return Harmless.SAME_LOGIC if _erased(old) == _erased(new) else Harmless.TYPES
