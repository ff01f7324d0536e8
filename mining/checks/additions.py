"""New exits, conditions and handlers in code that was there before, and statements out of order."""

from collections.abc import Iterator

from faultcast.mining.checks import idioms
from faultcast.mining.checks.findings import Finding, Kind
from faultcast.mining.syntax.alignment import Alignment
from faultcast.mining.syntax.quoting import quoted
from faultcast.mining.syntax.statements import EXITS, Role, Statement

_SCOPES = (Role.HOLD, Role.TRY, Role.FINALLY, Role.LOOP, Role.IF)


def additions(found: Alignment, fresh: list[Statement]) -> Iterator[Finding]:
    """`fresh` are the added statements that did not come from elsewhere."""
    told: set[Statement] = set()
    for statement in fresh:
        if told.isdisjoint(statement.ancestors()) and (said := _describe(found, statement)):
            told.add(statement)
            size = sum(len(it.words) for it in statement.walk() if it not in found.partner)
            yield Finding(*said, None, statement, size)


def _describe(found: Alignment, statement: Statement) -> tuple[Kind, str] | None:
    role, code, body = statement.role, quoted(statement), idioms.body_of(statement)
    if role is Role.CATCH:
        guards_old_code = statement.parent and any(
            it in found.partner for it in statement.parent.walk()
        )
        name = [word for word in statement.words if word[:1].isalpha()][-1]
        passes_on = any(
            it.role is Role.THROW or name in it.words for each in body for it in each.walk()
        )
        if guards_old_code and not passes_on:
            return Kind.EXCEPTION_SWALLOWED, f"The new {code} does not pass the error on."
        return None
    if role in EXITS:
        return _describe_exit(found, statement, statement.parent, "")
    if role is Role.IF:
        kept = [it for it in body if it in found.partner]
        if kept and _was_outside(found, kept[0], statement):
            return Kind.CONDITION_ADDED, f"{quoted(kept[0])} now runs only under {code}."
        if (last := idioms.exit_of(statement)) and (
            said := _describe_exit(found, last, statement, "new ")
        ):
            return said
    if role in (Role.IF, Role.CASE, Role.LOOP) and body and body[0] not in found.partner:
        return Kind.BRANCH_ADDED, f"The new {code} runs {quoted(body[0])}."
    is_in_old_code = statement.parent in found.partner and role is Role.PLAIN
    if is_in_old_code and len(statement.words) > 2 and not idioms.is_declaration(statement):
        return Kind.STATEMENT_ADDED, f"{code} is new."
    return None


def _was_outside(found: Alignment, kept: Statement, branch: Statement) -> bool:
    before = found.partner[kept].parent
    return before is not None and found.partner.get(before) in set(branch.ancestors())


def _describe_exit(
    found: Alignment, leaving: Statement, branch: Statement | None, age: str
) -> tuple[Kind, str] | None:
    """Only an exit that skips old code is early."""
    if branch is None or branch.role in (Role.CASE, Role.CATCH):
        return None
    inside = set(branch.walk()) if branch.role is not Role.HEADER else set()
    after = found.new[found.new.index(leaving) + 1 :]
    skipped = next(
        (
            it
            for it in after
            if it in found.partner and it not in inside and not idioms.is_logging(it)
        ),
        None,
    )
    loop = next(
        (it for it in leaving.ancestors() if it.role is Role.LOOP and it in found.partner), None
    )
    where = f" under the {age}{quoted(branch)}" if branch.role is Role.IF else ""
    subject = f"{quoted(leaving)}{where}" if age else f"The new {quoted(leaving)}{where}"
    if loop and leaving.words[0] != b"continue":
        return Kind.EXIT_ADDED, f"{subject} ends the loop {quoted(loop)} early."
    if skipped and skipped.role not in (Role.ELSE, Role.CATCH, Role.FINALLY, Role.CASE):
        return Kind.EXIT_ADDED, f"{subject} skips {quoted(skipped)} and what follows."
    return None


def reorderings(found: Alignment) -> Iterator[Finding]:
    old_place, new_place = (
        {it: at for at, it in enumerate(side)} for side in (found.old, found.new)
    )
    moved = {new for _, new in found.moved}
    for old, new in found.moved:
        if new.parent in moved or not _has_effect(new):
            continue
        passed = [
            it
            for it in found.new[1:]
            if it in found.partner
            and _has_effect(it)
            and it not in set(new.ancestors())
            and new not in set(it.ancestors())
            if (new_place[it] < new_place[new]) != (old_place[found.partner[it]] < old_place[old])
            if it.parent is new.parent or found.partner[it].parent is old.parent
        ]
        if passed and not (_is_plain_store(new) and all(map(_is_plain_store, passed))):
            other = min(passed, key=lambda it: abs(new_place[it] - new_place[new]))
            first, second = sorted((new, other), key=new_place.__getitem__)
            text = f"{quoted(first)} now runs before {quoted(second)}."
            yield Finding(Kind.ORDER_CHANGED, text, old, new, len(new.words))
    for new in found.new[1:]:
        was = found.partner.get(new)
        scope = was.parent if was else None
        now = found.partner.get(scope) if scope else None
        if was and scope and now and scope.role in _SCOPES and now not in set(new.ancestors()):
            is_plain = (
                new.role is Role.PLAIN and _has_effect(new) and not idioms.is_declaration(new)
            )
            if is_plain and new.parent and found.partner.get(new.parent) in set(scope.ancestors()):
                yield Finding(
                    Kind.ORDER_CHANGED,
                    f"{quoted(new)} is no longer inside {quoted(now)}.",
                    was,
                    new,
                    len(new.words),
                )


def _has_effect(statement: Statement) -> bool:
    is_action = statement.role in (Role.PLAIN, Role.IF, Role.LOOP) and len(statement.words) > 2
    is_inert = idioms.is_declaration(statement) and b"(" not in statement.words
    return is_action and not is_inert and not idioms.is_logging(statement)


def _is_plain_store(statement: Statement) -> bool:
    """`this.a = a` and `this.b = b` may run in any order."""
    return (
        b"=" in statement.words
        and b"(" not in statement.words
        and statement.words[-1:] != (b"]",)
        and len(statement.words) <= 6
        and statement.words[0] in (b"this", b"self")
    )
