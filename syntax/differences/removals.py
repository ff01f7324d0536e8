"""Guards, locks, clean-ups and other statements that are gone."""

from itertools import takewhile

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Answer, only_moved, told
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.records import Harmless, Kind, described
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import Words, calls, holds, names_in
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import EXITS, FOR_EACH_WORDS, Role, Statement

_NOTHINGS = word_set(b"null nil None NULL undefined")
_BRANCHES = (Role.IF, Role.CASE, Role.CATCH, Role.LOOP, Role.ELSE)
_CHOICES = word_set(b"? ?. ?: ?? && || and or if min max Min Max clamp coerceAtMost coerceAtLeast")
_MOST = 0.5  # of a check's names, that its replacement has


def describe_removal(pair: MemberPair, statement: Statement, fresh: list[Statement]) -> Answer:
    """`fresh` are the added statements that are not known to be harmless."""
    found, parent = pair.found, statement.parent
    role, code = statement.role, quoted(statement)
    if idioms.is_lock(statement):
        return _describe_lock(found, statement)
    if role is Role.ANNOTATION:
        is_declaration = idioms.only_generates_code(statement)
        kind = Kind.DECLARATION_CHANGED if is_declaration else Kind.ANNOTATION_REMOVED
        return told(kind, "gone", code) if parent in found.partner else None
    if role is Role.CATCH and _is_merged(found, statement):
        return Harmless.SAME_LOGIC
    if role is Role.CATCH and (other := next((e for e in fresh if e.role is Role.CATCH), None)):
        return told(Kind.CODE_CHANGED, "old and new", code, quoted(other))
    if replacement := _same_job(pair, statement, fresh) or _same_call(found, statement):
        return told(Kind.CODE_CHANGED, "replaced", code, quoted(replacement))
    if idioms.is_cleanup(statement) and not _frees_what_is_gone(found, statement):
        if kept := _kept(found, statement):
            return told(Kind.CLEANUP_REMOVED, "no longer inside", quoted(kept[0]), code)
        if role is Role.DEFER and (effect := pair.first_effect(statement)):
            return told(Kind.CLEANUP_REMOVED, "deferred gone", quoted(effect))
        return None if role is Role.FINALLY else told(Kind.CLEANUP_REMOVED, "gone", code)
    if role in _BRANCHES:
        return _describe_branch(pair, statement, fresh)
    if role is Role.THROW and (catch := _kept_catch(found, statement)):
        return told(Kind.EXCEPTION_SWALLOWED, "rethrow gone", quoted(catch), code)
    if role in EXITS and parent and parent.role in _BRANCHES and parent in found.partner:
        if replacement := _replacement(pair, statement, fresh):
            return _replaced(Kind.CODE_CHANGED, statement, replacement)
        return _describe_exit(found, statement, found.partner[parent])
    kind = Kind.VALIDATION_REMOVED if idioms.is_validation(statement) else Kind.STATEMENT_REMOVED
    if role is Role.PLAIN and (replacement := _replacement(pair, statement, fresh)):
        return _replaced(kind, statement, replacement)
    return told(kind, "gone", code) if kind is Kind.VALIDATION_REMOVED else None


def _replaced(kind: Kind, gone: Statement, fresh: Statement) -> Answer:
    """Two statements with no name in common may only stand in the same place."""
    if names_in(gone.words).isdisjoint(fresh.words):
        return told(kind, "in its place", described("gone", quoted(gone)), quoted(fresh))
    return told(kind, "replaced", quoted(gone), quoted(fresh))


def _kept(found: Alignment, statement: Statement) -> list[Statement]:
    return [inner for inner in idioms.body_of(statement) if inner in found.partner]


def _added_or_changed(found: Alignment) -> list[Statement]:
    return [*found.added, *(new for _, new in found.changed)]


def _frees_what_is_gone(found: Alignment, cleanup: Statement) -> bool:
    """Whether its resource was a local variable that the function no longer has."""
    declared = {word for each in found.removed if each.is_declaration for word in each.words}
    remaining = {word for each in found.new for word in each.words}
    resources = idioms.resources_of(cleanup) if cleanup.role is Role.PLAIN else set()
    return bool(resources) and not cleanup.target and resources <= declared - remaining


def _describe_lock(found: Alignment, lock: Statement) -> Answer:
    code = quoted(lock)
    if other := next(filter(idioms.is_lock, _added_or_changed(found)), None):
        if found.words[other] == found.words[lock]:
            return only_moved(code)
        return told(Kind.LOCK_REMOVED, "replaced", code, quoted(other))
    if kept := _kept(found, lock):
        return told(Kind.LOCK_REMOVED, "no longer inside", quoted(kept[0]), code)
    staying = (new for new in found.new if idioms.is_lock(new) and new.words != lock.words)
    if other := next(staying, None):
        return told(Kind.LOCK_REMOVED, "gone while other stays", code, quoted(other))
    return told(Kind.LOCK_REMOVED, "gone", code)


def _describe_exit(found: Alignment, leaving: Statement, branch: Statement) -> Answer:
    """`branch` is the new version of the branch that the exit was in."""
    exits = [inner for inner in branch.walk() if inner.role in EXITS]
    if idioms.ends_case(leaving, branch):
        if idioms.next_case(branch) and not exits:
            return told(Kind.GUARD_REMOVED, "falls through", quoted(branch))
        return Harmless.SAME_LOGIC if not idioms.next_case(branch) else None
    if found.is_kept(branch) and all(inner in found.partner for inner in exits):
        # If an exit is new or rewritten too, the function may only leave in another place.
        is_restructured = any(each.role is leaving.role for each in _added_or_changed(found))
        kind = Kind.CODE_CHANGED if is_restructured else Kind.GUARD_REMOVED
        return told(kind, "no longer ends with", quoted(branch), quoted(leaving))
    return None


def _replacement(pair: MemberPair, gone: Statement, fresh: list[Statement]) -> Statement | None:
    """The one new statement in its place, or else one with the same variable or call."""
    candidates = [
        new
        for new in pair.in_place_of(gone, fresh)
        if new.role not in (Role.PLAIN, Role.ELSE, Role.TRY) or pair.does_something(new)
    ]
    if len(pair.in_place_of(gone, filter(idioms.is_work, pair.found.removed))) > 1:
        candidates = []  # which of them it replaces is not known
    if not candidates and gone.is_declaration and gone.target:
        candidates = [new for new in _added_or_changed(pair.found) if new.target == gone.target][:1]
    if not candidates and gone.role is Role.PLAIN and b"(" in gone.words:
        words = pair.found.words  # in these, a renamed function has its old name
        call = (*takewhile(lambda word: word != b"(", words[gone]), b"(")
        candidates = [new for new in fresh if words[new][: len(call)] == call]
    return candidates[0] if len(candidates) == 1 else None


def _same_call(found: Alignment, gone: Statement) -> Statement | None:
    """New code that makes the same call with the same first argument, within a larger statement."""
    words = found.words[gone]
    if gone.role is not Role.PLAIN or gone.target or b"," not in words:
        return None
    call = words[: words.index(b",") + 1]
    return next((new for new in found.added if holds(found.words[new], call)), None)


def _describe_branch(pair: MemberPair, branch: Statement, fresh: list[Statement]) -> Answer:
    found, code, parent = pair.found, quoted(branch), branch.parent
    body, kept = idioms.body_of(branch), _kept(found, branch)
    is_else = branch.role is Role.ELSE
    if is_else and not (parent and parent in found.partner and parent.role is Role.IF):
        return None
    if kept:
        now = found.partner[kept[0]].parent
        is_bare = now in found.partner and found.partner[now] in set(branch.ancestors())
        shown = pair.most_telling(list(filter(found.is_kept, kept)), body)
        if shown and is_else and parent and _follows_same_if(found, shown, parent):
            values = quoted(found.partner[shown]), quoted(found.partner[parent])
            return told(Kind.GUARD_REMOVED, "no longer in else", *values)
        has_else = any(child.role is Role.ELSE for child in branch.children)
        if is_bare and shown and branch.role is Role.IF and not has_else:
            return told(Kind.GUARD_REMOVED, "unguarded", quoted(found.partner[shown]), code)
        if now and now.role is branch.role is Role.IF and now not in found.partner:
            return told(Kind.CODE_CHANGED, "replaced", code, quoted(now))
        return None
    if branch.role is Role.IF and (last := idioms.exit_of(branch)):
        if call := _unchecked_call(found, branch):
            return told(Kind.EXCEPTION_SWALLOWED, "failure ignored", quoted(call), code)
        kind = Kind.BRANCH_REMOVED if _guards_what_is_gone(pair, branch) else Kind.GUARD_REMOVED
        sentence = described("guard gone", code, quoted(last))
    elif (effect := pair.first_effect(branch)) and not (is_else and body[0].role is Role.IF):
        subject = described("else gone", quoted(parent)) if is_else and parent else code
        kind, sentence = Kind.BRANCH_REMOVED, described("branch gone", subject, quoted(effect))
    else:
        return None
    if branch.role in (Role.IF, Role.LOOP) and (other := _replacement(pair, branch, fresh)):
        return told(kind, "in its place", sentence, quoted(other))
    return told(kind, "sentence", sentence)


def _guards_what_is_gone(pair: MemberPair, guard: Statement) -> bool:
    """Whether it kept later code from using a local that the function no longer has.

    The local's value must be gone too, or it may only have been put in place of the name.
    """
    found, inside = pair.found, set(guard.walk())
    later = [each for each in found.old[found.old.index(guard) :] if each not in inside]
    edited = pair.file.changed_lines[True]
    written = (new for new in found.new if not edited.isdisjoint(new.own_lines))
    fresh = {name for new in written for name, _ in calls(new.words)}
    return any(
        len(local.target) == 1
        and local.target[0] in guard.words
        and any(local.target[0] in each.words for each in later)
        and bool(makers := {name for name, _ in calls(local.words)})
        and makers.isdisjoint(fresh)
        for local in found.removed
        if local in pair.lone
    )


def _follows_same_if(found: Alignment, statement: Statement, condition: Statement) -> bool:
    """Whether it now stands beside an unchanged `if` whose body runs on into it."""
    now = found.partner[condition]
    is_beside = found.partner[statement].parent is now.parent
    return is_beside and found.is_kept(condition) and not idioms.exit_of(now)


def _unchecked_call(found: Alignment, guard: Statement) -> Statement | None:
    """The call whose result the guard tested, if that stays."""
    words = found.words[guard]
    for added in found.added:
        value = found.words[added]
        if added.role is Role.PLAIN and b"(" in value and holds(words, value):
            return added
    call = idioms.checked_call(guard, words)
    now = found.partner.get(call) if call else None
    if now and now.target and {b"_", guard.habits.error_variable}.isdisjoint(now.target):
        return None  # the call gives no error any more
    following = found.new[found.new.index(now) + 1 :][:1] if now else []
    return None if any(guard.habits.error_variable in new.words[1:] for new in following) else now


def _kept_catch(found: Alignment, throw: Statement) -> Statement | None:
    catch = next((above for above in throw.ancestors() if above.role is Role.CATCH), None)
    now = found.partner.get(catch) if catch else None
    return now if now and not idioms.passes_error_on(now) else None


def _is_merged(found: Alignment, catch: Statement) -> bool:
    """Whether another handler with the same body now catches this one's error too."""
    names, body = names_in(found.words[catch]), [found.digest[each] for each in catch.children]
    return any(
        new.role is Role.CATCH and names <= set(new.words)
        for new in _added_or_changed(found)
        if [found.digest[each] for each in new.children] == body
    )


def _same_job(pair: MemberPair, gone: Statement, fresh: list[Statement]) -> Statement | None:
    """New code that cleans up the same thing, or tests or walks the same names, in other words."""
    found = pair.found
    newest = _added_or_changed(found)
    body = idioms.body_of(gone) if gone.role is Role.IF else []
    if gone.role is not Role.FINALLY and (
        idioms.is_cleanup(gone) or (body and all(map(idioms.is_cleanup, body)))
    ):
        resources = idioms.resources_of(gone)
        cleanups = filter(idioms.is_cleanup, newest)
        return next((new for new in cleanups if not resources.isdisjoint(new.words)), None)
    names = names_in(found.words[gone]) - _NOTHINGS
    if gone.role is Role.LOOP and (walked := _walked(found.words[gone])):
        loops = [new for new in newest if new.role is Role.LOOP]
        alike = [new for new in loops if _walked(found.words[new]) == walked]
        alike += [new for new in loops if _calls_in(gone) and _calls_in(new) == _calls_in(gone)]
        return next(iter(alike), None)
    if gone.role is Role.CASE:
        labels = (new for new in found.new if new.role is Role.CASE)
        return next((new for new in labels if names and names <= set(new.words)), None)
    if gone.role is not Role.IF and not idioms.is_validation(gone):
        return None
    if gone.role is Role.IF and _unchecked_call(found, gone):
        return None
    tests = (
        new
        for new in newest
        if names and len(names.intersection(found.words[new])) >= _MOST * len(names)
        if _newly_tests(found, new)
    )
    return next(tests, None) or next((new for new in fresh if pair.restates(gone, new)), None)


def _calls_in(loop: Statement) -> list[Words]:
    """Each call of its body, up to the arguments."""
    return [step.words[:at] for step in idioms.body_of(loop) for _, at in calls(step.words)]


def _walked(loop: Words) -> Words:
    """What a for-each loop takes its values from."""
    at = next((at for at, word in enumerate(loop[:-1]) if word in FOR_EACH_WORDS), len(loop))
    return loop[at + 1 :]


def _newly_tests(found: Alignment, statement: Statement) -> bool:
    old = found.partner.get(statement)
    if old is None and (statement.role in (Role.IF, Role.CASE, Role.SWITCH)):
        return True
    before, after = (
        sum(map(version.words.count, _CHOICES)) if version else 0 for version in (old, statement)
    )
    is_check = idioms.is_validation(statement) and not (old and idioms.is_validation(old))
    return is_check or after > before
