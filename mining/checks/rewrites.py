"""Conditions, bounds, constants, arguments and values that changed within one statement."""

import re

from tree_sitter import Node

from faultcast.mining.checks import idioms
from faultcast.mining.checks.findings import Finding, Kind
from faultcast.mining.checks.surroundings import Surroundings, plain_words
from faultcast.mining.languages.vocabulary import Vocabulary
from faultcast.mining.syntax.alignment import Words
from faultcast.mining.syntax.quoting import LONGEST, quote, quoted, quoted_pair, spelled
from faultcast.mining.syntax.statements import Role, Statement

_CONSTANT = re.compile(
    rb"-?\.?\d.*|[\"'`].*|(?i:true|false|null|nil|none)|[A-Z][A-Z0-9_]+", re.DOTALL
)
_ORDERINGS = frozenset(b"< <= > >= .. ..= ..< until".split())
_STEPS = frozenset(b"+ - 1".split())
_BRACKETS = frozenset(b"( ) ; ,".split())
_CONDITIONS = (Role.IF, Role.LOOP, Role.CASE, Role.SWITCH, Role.CATCH)
_MESSAGE_LENGTH = 12
_LONG_LIST = 6
_NAME_ONLY = frozenset({"serialVersionUID", "__version__", "__all__"})


def rewrite(
    old: Statement, new: Statement, around: Surroundings, vocabulary: Vocabulary
) -> Finding | None:
    if word := idioms.lost_safety_word(old, new):
        return Finding(
            Kind.LOCK_REMOVED, f"{quoted(new)} is no longer `{word.decode()}`.", old, new, 1
        )
    before, after = plain_words(old), plain_words(new)
    gone, fresh = _differing(before, after)
    if around.only_renames(before, after) or _is_wording(new, gone, fresh):
        return None
    kind = _kind(old, new, gone, fresh, vocabulary)
    one, other = _quotations(old, new)
    if kind is None or one == other:
        return None
    follows = around.uses_new_name(fresh) or around.calls_declared(after, new=True)
    text = _list_change(old, new) or f"{one} became {other}."
    return Finding(kind, text, old, new, len(gone) + len(fresh), follows)


def _ends(old: Words, new: Words) -> tuple[int, int]:
    """How many words the two share at the start, and then at the end."""
    shortest = min(len(old), len(new))
    start = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    end = next(
        (at for at in range(shortest - start) if old[-1 - at] != new[-1 - at]), shortest - start
    )
    return start, end


def _differing(old: Words, new: Words) -> tuple[Words, Words]:
    start, end = _ends(old, new)
    return old[start : len(old) - end], new[start : len(new) - end]


def _is_wording(statement: Statement, gone: Words, fresh: Words) -> bool:
    """A message for people, or brackets that change nothing."""
    if [word for word in gone if word not in _BRACKETS] == [
        word for word in fresh if word not in _BRACKETS
    ]:
        return not any(word in b"&& || + - * / ! and or".split() for word in gone)
    says = (
        statement.role is Role.THROW
        or idioms.is_validation(statement)
        or re.search(rb"Err|Exception", b" ".join(statement.words))
    )
    has_text = any(
        word[:1] in b"\"'`f" and b" " in word and len(word) > _MESSAGE_LENGTH
        for word in statement.words
    )
    return bool(
        says
        and has_text
        and statement.role is not Role.IF
        and not _touches_test(statement, fresh, gone)
    )


def _touches_test(statement: Statement, fresh: Words, gone: Words) -> bool:
    """In `require(x > 0, "...")`, the first argument is no message."""
    return idioms.is_validation(statement) and any(
        word in _ORDERINGS or word in (b"==", b"!=") for word in (*fresh, *gone)
    )


def _kind(
    old: Statement, new: Statement, gone: Words, fresh: Words, vocabulary: Vocabulary
) -> Kind | None:
    role, differing = new.role, {*gone, *fresh}
    is_constant = (
        all(map(_CONSTANT.fullmatch, differing - {b"-", b".", b"*", b","}))
        and bool(gone)
        and bool(fresh)
    )
    start, end = _ends(old.words, new.words)
    operator = idioms.assignment_at(new)
    if role is Role.HEADER:  # only a default value, or a body that is one expression
        is_default = is_constant and b"=" in new.words[:start]
        return Kind.CONSTANT_CHANGED if is_default else None
    if role is Role.ANNOTATION:
        return (
            None
            if idioms.is_remark(new) or old.words[:2] != new.words[:2]
            else Kind.ARGUMENT_CHANGED
        )
    if role in _CONDITIONS:
        is_ordered = not _ORDERINGS.isdisjoint(new.words) or b"range" in new.words
        is_bound = is_ordered and (is_constant or differing <= _ORDERINGS | _STEPS)
        if role is Role.LOOP and (b":" in new.words) != (b":" in old.words):
            return None  # the same loop in another form, as a rule
        return Kind.BOUND_CHANGED if is_bound else Kind.CONDITION_CHANGED
    if role not in (Role.PLAIN, Role.RETURN) or not _NAME_ONLY.isdisjoint(
        map(bytes.decode, filter(bytes.isascii, new.words[:6]))
    ):
        return None
    if operator is not None and role is Role.PLAIN and len(new.words) - end <= operator:
        return (
            None if idioms.is_declaration(new) or idioms.is_declaration(old) else Kind.VALUE_CHANGED
        )
    if (idioms.is_declaration(new) and operator is None) or "import" in new.node.type:
        return None
    if is_constant and role is not Role.RETURN:
        return Kind.CONSTANT_CHANGED
    place = new.tokens[min(start, len(new.tokens) - 1)]
    last = new.tokens[max(min(start, len(new.tokens) - 1), len(new.tokens) - end - 1)]
    if _inside(place, last, new.node, vocabulary.arguments):
        return Kind.ARGUMENT_CHANGED
    if role is Role.RETURN or (operator is None and _is_result(new)):
        return Kind.RETURN_CHANGED
    return Kind.CALL_CHANGED if operator is None else Kind.VALUE_CHANGED


def _is_result(statement: Statement) -> bool:
    """A function's last expression, in languages that return it."""
    parent = statement.parent
    is_last = parent is not None and parent.role is Role.HEADER and parent.children[-1] is statement
    return is_last and "statement" not in statement.node.type and "call" not in statement.node.type


def _inside(first: Node, last: Node, top: Node, kinds: frozenset[str]) -> bool:
    at = first.parent
    while at and at.start_byte >= top.start_byte:
        if at.type in kinds and at.end_byte >= last.end_byte:
            return True
        at = at.parent
    return False


def _list_change(old: Statement, new: Statement) -> str | None:
    """A long list of constants is told by what it gains and loses."""
    gone, fresh = (
        [w for w in dict.fromkeys(a.words) if w not in b.words] for a, b in ((old, new), (new, old))
    )
    operator = idioms.assignment_at(new)
    is_list = new.words.count(b",") >= _LONG_LIST and all(map(_CONSTANT.fullmatch, gone + fresh))
    if not (is_list and operator and gone + fresh):
        return None
    parts = [
        f"{verb} {quote(b', '.join(words).decode(errors='replace'))}"
        for verb, words in (("loses", gone), ("gains", fresh))
        if words
    ]
    return f"{quote(spelled(new.tokens[operator - 1 : operator]))} {' and '.join(parts)}."


def _quotations(old: Statement, new: Statement) -> tuple[str, str]:
    """The whole statements if they are short, else the widest expression that fits."""
    start, end = _ends(old.words, new.words)
    lead, tail = _trimming(new, start, end)
    texts = (spelled(it.tokens[lead : len(it.tokens) - tail]) for it in (old, new))
    return quoted_pair(*texts)


def _trimming(statement: Statement, start: int, end: int) -> tuple[int, int]:
    """How many tokens to leave off at each end, of the `start` and `end` that both sides share."""
    tokens = statement.tokens
    if statement.role is Role.IF or statement.words[:1] == (b"while",):
        is_bracketed = (
            statement.words[1:2] == (b"(",)
            and statement.words[-1] == b")"
            and tokens[1].parent == tokens[-1].parent
        )
        best = min(start, 1 + is_bracketed), min(end, int(is_bracketed))
    else:
        best = 0, 0
    if len(spelled(tokens[best[0] : len(tokens) - best[1]])) <= LONGEST or not tokens:
        return best
    node: Node | None = tokens[min(start, len(tokens) - 1)]
    while node and node.start_byte >= statement.node.start_byte:
        inside = [
            at for at, it in enumerate(tokens) if node.start_byte <= it.start_byte < node.end_byte
        ]
        lead, tail = inside[0], len(tokens) - 1 - inside[-1]
        if lead <= start and tail <= end and len(inside) > 2 and statement.words[lead] != b"(":
            if len(spelled(tokens[lead : len(tokens) - tail])) > LONGEST:
                return best if best != (0, 0) and best[0] > lead else (lead, tail)
            best = lead, tail
        node = node.parent
    return best
