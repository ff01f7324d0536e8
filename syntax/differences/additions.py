"""New exits, conditions, handlers and statements in code that was there before."""

import re

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.effects import (
    HOLDING_FUNCTIONS,
    effects_of,
    is_message,
    last_exit,
    listed,
)
from faultcast.syntax.differences.findings import Answer, Told, told
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.naming import declared_in
from faultcast.syntax.differences.records import Description, Harmless, Kind, Trait, described
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import calls, names_in
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_ERRORS = frozenset((b"err", b"error", b"Err"))
_ALTERNATIVES = (Role.ELSE, Role.CATCH, Role.FINALLY, Role.CASE)
_NEW_BRANCHES = (Kind.EXIT_ADDED, Kind.BRANCH_ADDED)


def describe_addition(pair: MemberPair, statement: Statement) -> Answer:
    found, role = pair.found, statement.role
    if role is Role.CATCH:
        return _describe_catch(pair, statement)
    if role in EXITS:
        return _describe_exit(found, statement)
    if role in (Role.IF, Role.ELSE, Role.CASE, Role.LOOP):
        answer = _describe_branch(pair, statement)
        is_routine = _only_passes_error_on(statement) or _only_checks_new_parameter(pair, statement)
        if is_routine and isinstance(answer, Told) and answer.kind in _NEW_BRANCHES:
            return answer._replace(trait=Trait.ROUTINE)
        return answer
    if _sets_new_default(pair, statement):
        return told(Kind.DEFAULT_CHANGED, "constructor sets", quoted(statement))
    if role is Role.ANNOTATION and statement.parent in found.partner:
        kind = Kind.CONTRACT_CHANGED if idioms.forbids_use(statement) else Kind.DECLARATION_CHANGED
        return told(kind, "new", quoted(statement))
    kept = [inner for inner in idioms.body_of(statement) if found.is_kept(inner)]
    kept = [inner for inner in kept if _was_outside(found, inner, statement)]
    if kept and len(statement.words) > 2:
        return told(Kind.CODE_CHANGED, "now inside", quoted(kept[0]), quoted(statement))
    is_block = role in (Role.SWITCH, Role.HOLD) or statement.is_directive
    if is_block and (effects := effects_of(pair, statement)):
        return told(Kind.CODE_CHANGED, "new with", quoted(statement), listed(effects))
    return None


def _only_passes_error_on(branch: Statement) -> bool:
    """As `if err != nil { return err }` and `if (!load(err)) return false;` do."""
    body = idioms.body_of(branch)
    has_error = not _ERRORS.isdisjoint(branch.words)
    if not (has_error and len(body) == 1 and body[0].role in EXITS):
        return False
    return not _ERRORS.isdisjoint(body[0].words) or body[0].words == (b"return", b"false")


def _only_checks_new_parameter(pair: MemberPair, branch: Statement) -> bool:
    body, found = idioms.body_of(branch), pair.found
    if not (branch.condition and len(body) == 1 and body[0].role is Role.THROW):
        return False
    new_parameters = set(declared_in(found.new[0])) - set(found.old[0].words)
    tested = {name for name in names_in(branch.words) if not idioms.is_constant(name)}
    return bool(tested) and tested <= new_parameters


def _sets_new_default(pair: MemberPair, store: Statement) -> bool:
    """Whether a constructor now gives a fixed value to a field that the file already had."""
    words, target = store.words, store.target
    if not (pair.new.is_constructor and store.parent is pair.found.new[0] and target):
        return False
    is_own_field = not store.is_declaration and target[:-2] in ((), (b"self",), (b"this",))
    is_fixed = words == (*target, b"=", words[-1]) and idioms.is_constant(words[-1])
    if not (is_own_field and is_fixed) or store in pair.lone or words[-1] in idioms.ZERO_VALUES:
        return False
    name, value = re.escape(target[-1]), re.escape(words[-1])
    old_code = pair.file.before.text
    had_that_value = re.search(rb"\b%b\b[^=\n]*= *%b" % (name, value), old_code)
    return not had_that_value and re.search(rb"\b%b\b" % name, old_code) is not None


def _describe_catch(pair: MemberPair, catch: Statement) -> Answer:
    found = pair.found
    if not (catch.parent and any(inner in found.partner for inner in idioms.body_of(catch.parent))):
        return _leads_to(pair, catch, quoted(catch))
    names = {name for name in names_in(catch.words) if name[:1].isupper()}
    body = [found.digest[inner] for inner in catch.children]
    earlier = [old for old in found.old if old.role is Role.CATCH and names <= set(old.words)]
    if any([found.digest[inner] for inner in old.children] == body for old in earlier):
        was_split = all(old in found.partner and not found.is_kept(old) for old in earlier)
        return Harmless.SAME_LOGIC if was_split else None
    if not (earlier or idioms.passes_error_on(catch)):
        return told(Kind.EXCEPTION_SWALLOWED, "swallows", quoted(catch))
    return _leads_to(pair, catch, quoted(catch))


def _describe_branch(pair: MemberPair, branch: Statement) -> Answer:
    found, body = pair.found, idioms.body_of(branch)
    code: str | Description = quoted(branch)
    shown = _now_conditional(pair, branch)
    if branch.role is Role.ELSE:
        if branch.parent not in found.partner or branch.parent.role is not Role.IF:
            return None
        if shown and found.is_kept(branch.parent):
            return told(Kind.CONDITION_ADDED, "only in else", quoted(shown), quoted(branch.parent))
        if not body or body[0].role is Role.IF:
            return None
        code = described("else of", quoted(branch.parent))
    elif shown and branch.role is Role.IF:
        sentence = described("only under", quoted(shown), code)
        if effects := _real_effects(pair, branch):
            sentence = described("also holds", sentence, listed(effects))
        return Told(Kind.CONDITION_ADDED, sentence)
    elif shown and branch.role is Role.LOOP:
        return told(Kind.BRANCH_ADDED, "inside new loop", quoted(shown), code)
    last = idioms.exit_of(branch) if branch.role is Role.IF else None
    if last and (cleanup := _skipped_cleanup(found, last, branch)):
        return told(Kind.CLEANUP_REMOVED, "skips cleanup", code, quoted(last), quoted(cleanup))
    if last and (effect := _effect_of(found, last, branch)):
        if before := [each for each in _real_effects(pair, branch) if each is not last]:
            pattern = "runs and" if before[0].parent is branch else "can run and"
            effect = described(pattern, listed(before), effect)
        # `if err != nil` says nothing without the call before it.
        if call := idioms.checked_call(branch, found.words[branch]):
            if _was_checked(found, call):
                return told(Kind.CODE_CHANGED, "written", code)
            return told(Kind.EXIT_ADDED, "failure now", quoted(call), effect)
        return told(Kind.EXIT_ADDED, "new exit", code, effect)
    if any(inner in found.partner for inner in body if inner.role not in EXITS):
        return None
    return _leads_to(pair, branch, code)


def _was_checked(found: Alignment, call: Statement) -> bool:
    """Whether the call is old, and its failure was tested before the change too."""
    old = found.partner.get(call)
    guards = (each for each in found.old if each.role is Role.IF) if old else ()
    return any(idioms.checked_call(guard, found.words[guard]) is old for guard in guards)


def _now_conditional(pair: MemberPair, branch: Statement) -> Statement | None:
    """The most telling of the old statements that a new branch has come to hold."""
    found, body = pair.found, idioms.body_of(branch)
    kept = [each for each in body if _is_old(found, each) and _was_outside(found, each, branch)]
    kept = [each for each in kept if _is_only_copy(found, each) and not pair.reach.is_settled(each)]
    return pair.most_telling(kept, body)


def _is_old(found: Alignment, statement: Statement) -> bool:
    """Whether it is as it was, or has only gained a `return` before it."""
    old = found.partner.get(statement)
    is_returned = old is not None and found.words[statement] == (b"return", *found.words[old])
    return is_returned or found.is_kept(statement)


def _real_effects(pair: MemberPair, branch: Statement) -> list[Statement]:
    return [each for each in effects_of(pair, branch) if not is_message(each)]


def _skipped_cleanup(found: Alignment, leaving: Statement, branch: Statement) -> Statement | None:
    """An old clean-up or unlock below a new exit, of something that is taken above the exit."""
    if leaving.role is Role.JUMP or branch.parent is None or branch.habits.cleans_up_on_exit:
        return None
    siblings = branch.parent.children
    at = siblings.index(branch)
    taken = {
        word
        for each in siblings[:at]
        if each.role is Role.PLAIN and any(calls(each.words))
        for word in (each.words if idioms.is_lock(each) else each.target)
        if not (each.is_declaration and idioms.is_lock(each))  # such a guard unlocks by itself
    }
    # A branch that names the resource tests whether it was had, or lets go of it by itself.
    named = {word for each in branch.walk() for word in each.words}
    if branch.habits.error_variable in named:
        return None
    for later in siblings[at + 1 :]:
        is_release = idioms.is_cleanup(later) or idioms.is_unlock(later)
        if later.role is Role.PLAIN and is_release and found.is_kept(later):
            resources = idioms.resources_of(later)
            if resources and resources <= taken - named:
                return later
    return None


def _leads_to(pair: MemberPair, branch: Statement, code: str | Description) -> Answer:
    if not (effects := effects_of(pair, branch)):
        return None
    last = idioms.exit_of(branch)
    work = [each for each in effects if each is not last and not is_message(each)]
    shown = work or ([last] if last in effects and last else effects)
    pattern = "leads to" if shown[0].parent is branch else "can lead to"
    sentence = described(pattern, code, listed(shown))
    if work and last and last in effects:
        sentence = described("ends with", sentence, last_exit(branch, last))
    other = next((each for each in branch.children if each.role is Role.ELSE), None)
    if other and branch.role is Role.IF:
        if old_work := _now_conditional(pair, other):
            sentence = described("otherwise runs", sentence, quoted(old_work))
        elif instead := [each for each in effects_of(pair, other) if each.parent is other]:
            sentence = described("otherwise to", sentence, listed(instead))
    return Told(Kind.BRANCH_ADDED, sentence)


def _is_only_copy(found: Alignment, statement: Statement) -> bool:
    """Whether no other branch gained the same statement."""
    words = found.words[statement]
    before, after = (
        sum(found.words[each] == words for each in side) for side in (found.old, found.new)
    )
    return after <= before


def _was_outside(found: Alignment, kept: Statement, branch: Statement) -> bool:
    before = found.partner[kept].parent
    return before is not None and found.partner.get(before) in set(branch.ancestors())


def _describe_exit(found: Alignment, leaving: Statement) -> Answer:
    """A new exit in an old `if` or case."""
    branch = leaving.parent
    if branch is None or branch not in found.partner or idioms.exit_of(found.partner[branch]):
        return None
    if idioms.ends_case(leaving, branch):
        if not idioms.next_case(found.partner[branch]):
            return Harmless.SAME_LOGIC
        return told(Kind.EXIT_ADDED, "stops falling through", quoted(branch))
    if branch.role is not Role.IF or not (effect := _effect_of(found, leaving, branch)):
        return None
    return told(Kind.EXIT_ADDED, "now exits", quoted(branch), effect)


def _effect_of(found: Alignment, leaving: Statement, branch: Statement) -> Description | None:
    """Only an exit that skips old code is early."""
    code, keyword = last_exit(branch, leaving), leaving.words[0]
    skipped = None
    below = branch
    for above in branch.ancestors():
        if skipped is None and below.role not in _ALTERNATIVES and below.words[:1] != (b"elif",):
            later = above.children[above.children.index(below) + 1 :]
            if above.role in HOLDING_FUNCTIONS:  # it may hold several callbacks
                later = [each for each in later if each.node.parent == below.node.parent]
            skipped = next((each for each in later if _is_old_work(found, each)), None)
        is_loop = above.role is Role.LOOP
        if is_loop and above in found.partner and keyword in (b"return", b"break"):
            if len(above.words) > 1:
                return described("ends this loop", quoted(above), code)
            return described("ends the loop", code)
        is_left = leaving.role is Role.JUMP and keyword != b"goto" and is_loop
        if is_left or above.role in HOLDING_FUNCTIONS or idioms.ends_case(leaving, above):
            break
        below = above
    return described("leaves before", code, quoted(idioms.first_step(skipped))) if skipped else None


def _is_old_work(found: Alignment, statement: Statement) -> bool:
    is_next = statement.role not in _ALTERNATIVES and statement.words[:1] not in ((), (b"elif",))
    is_bare = statement.is_declaration and statement.operator_at is None
    return (
        is_next and not is_bare and statement in found.partner and not idioms.is_logging(statement)
    )
