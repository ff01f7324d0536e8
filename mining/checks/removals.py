"""Guards, locks, clean-ups and other statements that are gone."""

from collections.abc import Iterator

from faultcast.mining.checks import idioms
from faultcast.mining.checks.findings import Finding, Kind
from faultcast.mining.syntax.alignment import Alignment
from faultcast.mining.syntax.quoting import quoted
from faultcast.mining.syntax.statements import EXITS, Role, Statement


def removals(found: Alignment, gone: list[Statement]) -> Iterator[Finding]:
    """`gone` are the removed statements that did not go elsewhere."""
    told: set[Statement] = set()
    for statement in gone:
        is_inside_told = not told.isdisjoint(statement.ancestors())
        if (said := _describe(found, statement, is_inside_told)) is not None:
            told.add(statement)
            size = sum(len(it.words) for it in statement.walk() if it not in found.partner)
            yield Finding(*said, statement, None, size)


def _describe(
    found: Alignment, statement: Statement, is_inside_told: bool
) -> tuple[Kind, str] | None:
    role, code = statement.role, quoted(statement)
    kept = [it for it in idioms.body_of(statement) if it in found.partner]
    if role is Role.ANNOTATION:
        return (
            None if idioms.is_remark(statement) else (Kind.ANNOTATION_REMOVED, f"{code} is gone.")
        )
    if idioms.is_lock(statement):
        if other := next(filter(idioms.is_lock, found.added), None):
            return (
                None
                if is_inside_told
                else (Kind.LOCK_REMOVED, f"{code} gave way to {quoted(other)}.")
            )
        if kept:
            return Kind.LOCK_REMOVED, f"{quoted(kept[0])} is no longer inside {code}."
        other = next(
            (it for it in found.new if idioms.is_lock(it) and it.words != statement.words), None
        )
        return Kind.LOCK_REMOVED, f"{code} is gone" + (
            f", and {quoted(other)} stays." if other else "."
        )
    if is_inside_told or _is_replaced(found, statement):
        return None
    if idioms.is_cleanup(statement):
        if kept:
            return Kind.CLEANUP_REMOVED, f"{quoted(kept[0])} is no longer inside {code}."
        return None if role is Role.FINALLY else (Kind.CLEANUP_REMOVED, f"{code} is gone.")
    if idioms.is_validation(statement):
        return Kind.VALIDATION_REMOVED, f"{code} is gone."
    if role in (Role.IF, Role.CASE, Role.CATCH, Role.LOOP, Role.ELSE):
        return _describe_branch(found, statement, kept)
    if role is Role.THROW and (catch := _kept_catch(found, statement)):
        return Kind.EXCEPTION_SWALLOWED, f"{code} is gone, so {quoted(catch)} now carries on."
    if role in EXITS and statement.parent and statement.parent.role is not Role.HEADER:
        if statement.parent in found.partner:
            return Kind.GUARD_REMOVED, f"{code} is gone from {quoted(statement.parent)}."
    elif role is Role.PLAIN and len(statement.words) > 2 and not idioms.is_declaration(statement):
        return Kind.STATEMENT_REMOVED, f"{code} is gone."
    return None


def _describe_branch(
    found: Alignment, branch: Statement, kept: list[Statement]
) -> tuple[Kind, str] | None:
    code, body = quoted(branch), idioms.body_of(branch)
    if not body or (branch.role is Role.ELSE and (kept or body[0].role is Role.IF)):
        return None
    if kept:
        now = found.partner[kept[0]].parent
        is_bare = (
            now is not None
            and now in found.partner
            and found.partner[now] in set(branch.ancestors())
        )
        if is_bare and branch.role is Role.IF:
            return Kind.GUARD_REMOVED, f"{quoted(kept[0])} is no longer guarded by {code}."
        return None
    if branch.role is Role.IF and (last := idioms.exit_of(branch)):
        return Kind.GUARD_REMOVED, f"The guard {code} is gone, with its {quoted(last)}."
    return Kind.BRANCH_REMOVED, f"{code} is gone, with its {quoted(body[0])}."


def _kept_catch(found: Alignment, throw: Statement) -> Statement | None:
    catch = next((it for it in throw.ancestors() if it.role is Role.CATCH), None)
    now = found.partner.get(catch) if catch else None
    return now if now and not any(it.role is Role.THROW for it in now.walk()) else None


def _is_replaced(found: Alignment, statement: Statement) -> bool:
    """Whether new code does the same job in other words, as a `try` with resources does."""
    added = [*found.added, *(new for _, new in found.changed)]
    if idioms.is_cleanup(statement) or any(map(idioms.is_cleanup, idioms.body_of(statement))):
        return any(map(idioms.is_cleanup, added))
    names = {word for word in statement.words[1:] if word[:1].isalpha()} - {
        b"null",
        b"nil",
        b"None",
        b"is",
        b"not",
    }
    is_check = idioms.is_validation(statement) or statement.role is Role.IF
    return is_check and any(
        names and len(names.intersection(it.words)) >= 0.6 * len(names)
        for it in added
        if idioms.is_validation(it)
        or it.role in (Role.IF, Role.CASE, Role.RETURN)
        or b"?" in it.words
    )
