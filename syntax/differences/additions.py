"""New exits, conditions, handlers and statements in code that was there before."""

from collections.abc import Iterator

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Finding, Kind, Said
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import names_in
from faultcast.syntax.structure.quoting import LONGEST_CHANGE, quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_ALTERNATIVES = (Role.ELSE, Role.CATCH, Role.FINALLY, Role.CASE)
_FUNCTIONS = (Role.HEADER, Role.PLAIN, Role.RETURN, Role.DEFER)  # with a body, the last hold one


def additions(pair: MemberPair, fresh: list[Statement]) -> Iterator[Finding]:
    """`fresh` are the added statements that did not come from elsewhere."""
    found, told = pair.found, set[Statement]()
    for statement in fresh:
        if statement.role is not Role.CATCH and not told.isdisjoint(statement.ancestors()):
            continue
        if said := _describe(pair, statement):
            told.add(statement)
            size = sum(len(it.words) for it in statement.walk() if it not in found.partner)
            yield Finding(*said, None, statement, size)


def _describe(pair: MemberPair, statement: Statement) -> Said | None:
    found, role, parent = pair.found, statement.role, statement.parent
    code = quoted(statement, LONGEST_CHANGE)
    if role is Role.CATCH:
        guarded = [it for it in idioms.body_of(parent) if it in found.partner] if parent else []
        if guarded and not idioms.passes_error_on(statement) and not _was_caught(found, statement):
            return Kind.EXCEPTION_SWALLOWED, f"The new {code} does not pass the error on."
        return None
    if role in EXITS:
        return _describe_exit(found, statement)
    if role in (Role.IF, Role.ELSE, Role.CASE, Role.LOOP):
        return _describe_branch(pair, statement)
    is_in_old_code = parent in found.partner or (
        parent is not None and parent.role in (Role.TRY, Role.FINALLY, Role.HOLD)
    )
    is_restated = idioms.is_validation(statement) and any(
        pair.restates(guard, statement) for guard in found.removed
    )
    if is_in_old_code and pair.does_something(statement) and not is_restated:
        return Kind.STATEMENT_ADDED, f"{code} is new."
    return None


def _was_caught(found: Alignment, catch: Statement) -> bool:
    names = {it for it in names_in(catch.words) if it[:1].isupper()}
    return any(it.role is Role.CATCH and names <= set(it.words) for it in found.old)


def _describe_branch(pair: MemberPair, branch: Statement) -> Said | None:
    found, code, body = pair.found, quoted(branch, LONGEST_CHANGE), idioms.body_of(branch)
    kept = [it for it in body if found.is_kept(it) and _was_outside(found, it, branch)]
    kept = [it for it in kept if _is_only_copy(found, it) and not pair.reach.is_settled(it)]
    shown = pair.most_telling(kept, body)
    if branch.role is Role.ELSE:
        if branch.parent not in found.partner or branch.parent.role is not Role.IF:
            return None
        if shown:
            text = f"{quoted(shown)} now runs only if {quoted(branch.parent)} does not hold."
            return Kind.CONDITION_ADDED, text
        if not body or body[0].role is Role.IF:
            return None
        code = f"`else` of {quoted(branch.parent)}"
    elif shown and branch.role is Role.IF:
        return Kind.CONDITION_ADDED, f"{quoted(shown)} now runs only under {code}."
    elif shown and branch.role is Role.LOOP:
        return Kind.BRANCH_ADDED, f"{quoted(shown)} now runs inside the new loop {code}."
    last = idioms.exit_of(branch) if branch.role is Role.IF else None
    if last and (effect := _effect_of(found, last, branch)):
        return Kind.EXIT_ADDED, f"{_subject(found, branch, code)} {effect}."
    if any(it in found.partner for it in body if it.role not in EXITS):
        return None
    if not (gist := pair.gist(branch)):
        return None
    action, is_certain = gist
    verb = "leads to" if is_certain else "can lead to"
    return Kind.BRANCH_ADDED, f"The new {code} {verb} {action}."


def _is_only_copy(found: Alignment, statement: Statement) -> bool:
    """Whether no other branch gained the same statement."""
    words = found.words[statement]
    before, after = (
        sum(found.words[it] == words for it in side) for side in (found.old, found.new)
    )
    return after <= before


def _subject(found: Alignment, guard: Statement, code: str) -> str:
    """`if err != nil` says nothing without the call before it."""
    call = idioms.checked_call(guard, found.words[guard])
    return f"A failure of {quoted(call)} now" if call else f"The new {code}"


def _was_outside(found: Alignment, kept: Statement, branch: Statement) -> bool:
    before = found.partner[kept].parent
    return before is not None and found.partner.get(before) in set(branch.ancestors())


def _describe_exit(found: Alignment, leaving: Statement) -> Said | None:
    """A new exit in an old `if` or case."""
    branch = leaving.parent
    if branch is None or branch not in found.partner or idioms.exit_of(found.partner[branch]):
        return None
    if branch.role is Role.CASE and leaving.words == (b"break",) and idioms.next_case(branch):
        return Kind.EXIT_ADDED, f"{quoted(branch)} no longer falls through to the next case."
    if branch.role is not Role.IF or not (effect := _effect_of(found, leaving, branch)):
        return None
    return Kind.EXIT_ADDED, f"{quoted(branch, LONGEST_CHANGE)} now {effect}."


def _effect_of(found: Alignment, leaving: Statement, branch: Statement) -> str | None:
    """Only an exit that skips old code is early."""
    code, keyword = quoted(leaving), leaving.words[0]
    skipped = None
    below = branch
    for above in branch.ancestors():
        if skipped is None and below.role not in _ALTERNATIVES and below.words[0] != b"elif":
            later = above.children[above.children.index(below) + 1 :]
            skipped = next((it for it in later if _is_old_work(found, it)), None)
        is_loop = above.role is Role.LOOP
        if is_loop and above in found.partner and keyword in (b"return", b"break"):
            loop = f" {quoted(above)}" if len(above.words) > 1 else ""
            return f"ends the loop{loop} early, with {code}"
        is_left = leaving.role is Role.JUMP and keyword != b"goto" and is_loop
        if is_left or above.role in _FUNCTIONS or (keyword == b"break" and above.role is Role.CASE):
            break
        below = above
    while skipped and skipped.words == (b"try",) and skipped.children:
        skipped = skipped.children[0]
    return f"leaves with {code}, before {quoted(skipped)}" if skipped else None


def _is_old_work(found: Alignment, statement: Statement) -> bool:
    is_next = statement.role not in _ALTERNATIVES and statement.words[:1] not in ((), (b"elif",))
    is_bare = statement.is_declaration and statement.operator_at is None
    return (
        is_next and not is_bare and statement in found.partner and not idioms.is_logging(statement)
    )
