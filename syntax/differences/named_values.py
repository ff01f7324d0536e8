"""A variable that is extracted or inlined moves the moment at which its value is computed."""

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Answer, Told
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.records import Harmless, Kind, Trait, described
from faultcast.syntax.structure.expressions import AND, OR, Words, calls, holds, names_in
from faultcast.syntax.structure.logic import may_fail
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import Role, Statement

_CHOOSING = AND | OR | {b"?"}


def judge_named_value(pair: MemberPair, declaration: Statement) -> Answer:
    """For a variable whose value the other version writes out wherever it is used."""
    is_new = declaration in pair.found.new
    side = pair.found.new if is_new else pair.found.old
    later = side[side.index(declaration) + len(list(declaration.walk())) :]
    [name], value = declaration.target, declaration.words[(declaration.operator_at or 0) + 1 :]
    users = [each for each in later if name in each.words and not idioms.is_logging(each)]
    is_number = not declaration.habits.number_widths.keys().isdisjoint(declaration.words)
    if is_number and len(value) == 1 and not idioms.is_constant(value[0]):
        return None  # it may convert the value to another width
    if not users or declaration.children:
        return Harmless.NAMED_VALUE
    # In a loop, what stands below the last use also runs before the next one.
    loops = [each for each in _blocks_between(declaration, users[-1]) if each.role is Role.LOOP]
    end = later.index(list(loops[-1].walk())[-1]) + 1 if loops else later.index(users[-1])
    uses = sum(user.words.count(name) for user in users)
    if (
        any(_alters(each, value) for each in later[:end])
        or (idioms.changes_state(value) and uses > 1)
        or _runs_in_other_cases(declaration, value, users[0], later[: later.index(users[0])])
    ):
        pattern = "computed here" if is_new else "computed at uses"
        return Told(
            Kind.CODE_CHANGED, described(pattern, quoted(declaration)), Trait.HELPING_VARIABLE
        )
    return Harmless.NAMED_VALUE


def _blocks_between(declaration: Statement, user: Statement) -> list[Statement]:
    """Those around the use that do not hold the declaration, from the inside out."""
    shared = set(declaration.ancestors())
    return [each for each in user.ancestors() if each not in shared]


def _alters(step: Statement, value: Words) -> bool:
    """Whether it stores into what the value reads, changes the same object, or takes a lock."""
    if step.target:
        return not step.is_declaration and holds(value, step.target)
    is_on_same_object = step.words[:2] == value[:2] and value[1:2] in ((b".",), (b"->",))
    is_live = bool(names_in(value)) and not all(map(idioms.is_constant, names_in(value)))
    return (is_on_same_object and idioms.changes_state(step.words)) or (
        is_live and idioms.is_lock(step)
    )


def _runs_in_other_cases(
    declaration: Statement, value: Words, user: Statement, between: list[Statement]
) -> bool:
    """Whether a test protected the value at its first use, or a call ran there later or oftener."""
    before_use = user.words[: user.words.index(declaration.target[0])]
    blocks = _blocks_between(declaration, user)
    tests = [each.words for each in between if each in blocks or idioms.exit_of(each)]
    tests += [before_use] if not _CHOOSING.isdisjoint(before_use) else []
    if may_fail(value) and any(value[0] in test for test in tests):
        return True
    is_repeated = user.role is Role.LOOP and user.condition is not None
    is_deferred = idioms.has_lambda(before_use)
    is_apart = any(each.role is not Role.TRY for each in blocks) or any(
        map(idioms.is_action, between)
    )
    return any(calls(value)) and (is_repeated or is_deferred or is_apart)
