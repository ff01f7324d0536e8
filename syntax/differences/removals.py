"""Guards, locks, clean-ups and other statements that are gone."""

from collections.abc import Iterator

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Finding, Kind, Said
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import holds, names_in, word_set
from faultcast.syntax.structure.quoting import LONGEST_CHANGE, quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_NOTHINGS = word_set(b"null nil None NULL undefined")
_BRANCHES = (Role.IF, Role.CASE, Role.CATCH, Role.LOOP, Role.ELSE)
_CHOICES = word_set(b"? ?. ?: ?? && || and or if min max Min Max clamp coerceAtMost coerceAtLeast")
_MOST = 0.6  # of a check's names, that its replacement has


def removals(pair: MemberPair, gone: list[Statement], fresh: list[Statement]) -> Iterator[Finding]:
    """`gone` and `fresh` are the removed and the added statements that did not only move."""
    found, told = pair.found, set[Statement]()
    for statement in gone:
        is_inside_told = not told.isdisjoint(statement.ancestors())
        if idioms.is_lock(statement):
            said = _describe_lock(found, statement, is_inside_told)
        elif is_inside_told and statement.role is not Role.ANNOTATION:
            continue
        elif _is_replaced(found, statement) or any(pair.restates(statement, it) for it in fresh):
            told.add(statement)
            continue
        else:
            said = _describe(pair, statement, fresh)
        if said:
            told.add(statement)
            size = sum(len(it.words) for it in statement.walk() if it not in found.partner)
            yield Finding(*said, statement, None, size)


def _kept(found: Alignment, statement: Statement) -> list[Statement]:
    return [it for it in idioms.body_of(statement) if it in found.partner]


def _added_or_changed(found: Alignment) -> list[Statement]:
    return [*found.added, *(new for _, new in found.changed)]


def _describe_lock(found: Alignment, lock: Statement, is_inside_told: bool) -> Said | None:
    code = quoted(lock)
    if other := next(filter(idioms.is_lock, _added_or_changed(found)), None):
        is_same = found.words[other] == found.words[lock]
        text = f"{code} gave way to {quoted(other)}."
        return None if is_inside_told or is_same else (Kind.LOCK_REMOVED, text)
    if kept := _kept(found, lock):
        return Kind.LOCK_REMOVED, f"{quoted(kept[0])} is no longer inside {code}."
    if is_inside_told:
        return None
    other = next((it for it in found.new if idioms.is_lock(it) and it.words != lock.words), None)
    ending = f", and {quoted(other)} stays." if other else "."
    return Kind.LOCK_REMOVED, f"{code} is gone{ending}"


def _describe(pair: MemberPair, statement: Statement, fresh: list[Statement]) -> Said | None:
    found, parent = pair.found, statement.parent
    role, code = statement.role, quoted(statement, LONGEST_CHANGE)
    if role is Role.ANNOTATION:
        is_told = parent in found.partner and not idioms.is_remark(statement)
        return (Kind.ANNOTATION_REMOVED, f"{code} is gone.") if is_told else None
    if idioms.is_cleanup(statement):
        if kept := _kept(found, statement):
            return Kind.CLEANUP_REMOVED, f"{quoted(kept[0])} is no longer inside {code}."
        if role is Role.DEFER and (gist := pair.gist(statement)):
            return Kind.CLEANUP_REMOVED, f"The deferred {gist[0]} is gone."
        return None if role is Role.FINALLY else (Kind.CLEANUP_REMOVED, f"{code} is gone.")
    if role in _BRANCHES:
        return _describe_branch(pair, statement, fresh)
    if role is Role.THROW and (catch := _kept_catch(found, statement)):
        text = f"{quoted(catch)} no longer passes the error on: {code} is gone."
        return Kind.EXCEPTION_SWALLOWED, text
    heir = _heir(pair, statement, fresh)
    fate = f"gave way to {quoted(heir, LONGEST_CHANGE)}" if heir else "is gone"
    if idioms.is_validation(statement):
        return Kind.VALIDATION_REMOVED, f"{code} {fate}."
    if role in EXITS and parent and parent.role in _BRANCHES and parent in found.partner:
        now = found.partner[parent]
        if now.role is Role.CASE and statement.words == (b"break",):
            falls = idioms.next_case(now) and not any(it.role in EXITS for it in now.walk())
            text = f"{quoted(now)} now falls through to the next case."
            return (Kind.GUARD_REMOVED, text) if falls else None
        if not any(it.role in EXITS and it not in found.partner for it in now.walk()):
            return Kind.GUARD_REMOVED, f"{quoted(now)} no longer ends with {code}."
    elif pair.does_something(statement):
        return Kind.STATEMENT_REMOVED, f"{code} {fate}."
    return None


def _heir(pair: MemberPair, gone: Statement, fresh: list[Statement]) -> Statement | None:
    """The one new statement in its place, or else one that makes the same call."""
    heirs = [
        new
        for new in pair.in_place_of(gone, fresh)
        if new.role is not Role.PLAIN or pair.does_something(new)
    ]
    if not heirs and gone.role is Role.PLAIN and b"(" in gone.words:
        call = gone.words[: gone.words.index(b"(") + 1]
        heirs = [new for new in fresh if new.words[: len(call)] == call]
    return heirs[0] if len(heirs) == 1 else None


def _describe_branch(pair: MemberPair, branch: Statement, fresh: list[Statement]) -> Said | None:
    found, code = pair.found, quoted(branch, LONGEST_CHANGE)
    body, kept = idioms.body_of(branch), _kept(found, branch)
    if not body or (branch.role is Role.ELSE and (kept or body[0].role is Role.IF)):
        return None
    if kept:
        now = found.partner[kept[0]].parent
        is_bare = now in found.partner and found.partner[now] in set(branch.ancestors())
        shown = pair.most_telling(list(filter(found.is_kept, kept)), body)
        if is_bare and branch.role is Role.IF and shown:
            text = f"{quoted(found.partner[shown])} is no longer guarded by {code}."
            return Kind.GUARD_REMOVED, text
        return None
    heir = _heir(pair, branch, fresh) if branch.role in (Role.IF, Role.LOOP) else None
    sequel = f" In its place is {quoted(heir)}." if heir else ""
    if branch.role is Role.IF and (last := idioms.exit_of(branch)):
        if call := _unchecked_call(found, branch):
            text = f"A failure of {quoted(call)} is now ignored: {code} is gone."
            return Kind.EXCEPTION_SWALLOWED, text
        return Kind.GUARD_REMOVED, f"The guard {code} is gone, with its {quoted(last)}.{sequel}"
    if branch.role is Role.ELSE and branch.parent:
        if branch.parent not in found.partner or branch.parent.role is not Role.IF:
            return None
        code = f"The `else` of {quoted(branch.parent)}"
    gist = pair.gist(branch)
    return gist and (Kind.BRANCH_REMOVED, f"{code} is gone, with its {gist[0]}.{sequel}")


def _unchecked_call(found: Alignment, guard: Statement) -> Statement | None:
    """The call whose result the guard tested, if that stays."""
    words = found.words[guard]
    for it in found.added:
        value = found.words[it][2:] if it.target == (b"_",) else found.words[it]
        if it.role is Role.PLAIN and b"(" in value and holds(words, value):
            return it
    call = idioms.checked_call(guard, words)
    now = found.partner.get(call) if call else None
    later = found.new[found.new.index(now) + 1 :][:1] if now else []
    return None if any(b"err" in it.words[1:] for it in later) else now


def _kept_catch(found: Alignment, throw: Statement) -> Statement | None:
    catch = next((it for it in throw.ancestors() if it.role is Role.CATCH), None)
    now = found.partner.get(catch) if catch else None
    return now if now and not idioms.passes_error_on(now) else None


def _is_replaced(found: Alignment, statement: Statement) -> bool:
    """Whether new code does the same job in other words, as a `try` with resources does."""
    newest = _added_or_changed(found)
    body = idioms.body_of(statement) if statement.role is Role.IF else []
    if idioms.is_cleanup(statement) or (body and all(map(idioms.is_cleanup, body))):
        return any(idioms.is_cleanup(it) or it.words[:1] == (b"using",) for it in newest)
    role, names = statement.role, names_in(found.words[statement]) - _NOTHINGS
    if role is Role.CATCH:  # merged into another
        return any(it.role is role and names <= set(it.words) for it in newest)
    if role is not Role.IF and not idioms.is_validation(statement):
        return False
    if role is Role.IF and _unchecked_call(found, statement):
        return False
    return any(
        names and len(names.intersection(found.words[it])) >= _MOST * len(names)
        for it in newest
        if _newly_tests(found, it)
    )


def _newly_tests(found: Alignment, statement: Statement) -> bool:
    old = found.partner.get(statement)
    if old is None and (statement.role in (Role.IF, Role.CASE, Role.SWITCH)):
        return True
    before, after = (sum(map(it.words.count, _CHOICES)) if it else 0 for it in (old, statement))
    is_check = idioms.is_validation(statement) and not (old and idioms.is_validation(old))
    return is_check or after > before
