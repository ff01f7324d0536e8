"""Statements that run in another order, or inside another block."""

from collections.abc import Iterator

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Finding, Kind
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import calls, holds
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_SCOPES = (Role.HOLD, Role.TRY, Role.FINALLY, Role.LOOP, Role.IF)
_STEPS = (Role.PLAIN, Role.IF, Role.LOOP, Role.SWITCH, Role.TRY, Role.HOLD)
_MAX_MOVED = 20
_MAX_TARGETS = 20  # of one statement's assignments that are looked for in another


def reorderings(pair: MemberPair) -> Iterator[Finding]:
    found, told = pair.found, set[Statement | None]()
    for old, new in found.moved[:_MAX_MOVED]:
        if old.parent is None or new.parent is None or new.parent in told or not _is_step(new):
            continue
        if found.partner.get(old.parent) is new.parent:
            text = _swap(found, old, new, old.parent.children, new.parent.children)
        else:
            text = _other_scope(pair, old, new)
        if text:
            told.add(new.parent)
            yield Finding(Kind.ORDER_CHANGED, text, old, new, len(new.words))


def _is_step(statement: Statement) -> bool:
    return (
        statement.role in _STEPS and len(statement.words) > 0 and not idioms.is_logging(statement)
    )


def _swap(
    found: Alignment,
    old: Statement,
    new: Statement,
    before: list[Statement],
    after: list[Statement],
) -> str | None:
    was, now = ({it: at for at, it in enumerate(side)} for side in (before, after))
    passed = [
        it
        for it in after
        if found.partner.get(it) in was
        and (now[it] < now[new]) != (was[found.partner[it]] < was[old])
        if _is_step(it) and _interfere(new, it)
    ]
    if not passed:
        return None
    other = min(passed, key=lambda it: abs(now[it] - now[new]))
    first, second = sorted((new, other), key=now.__getitem__)
    return f"{quoted(first)} now runs before {quoted(second)}."


def _interfere(one: Statement, other: Statement) -> bool:
    """Whether their order can matter: one writes what the other reads, or both act or exit."""
    if _writes_for(one, other) or _writes_for(other, one):
        return True
    if idioms.is_lock(one) or idioms.is_lock(other):
        return True
    exits = [{each.words for each in it.walk() if each.role in EXITS} for it in (one, other)]
    if all(exits) and any(it[0] == b"return" for it in exits[0] ^ exits[1]):
        return True
    acts = [any(map(_acts, it.walk())) for it in (one, other)]
    stores = [idioms.is_action(it) for it in (one, other)]
    return all(acts) or any(exits[at] and (acts[1 - at] or stores[1 - at]) for at in (0, 1))


def _writes_for(writer: Statement, reader: Statement) -> bool:
    targets = [it.target for it in writer.walk() if it.target and not it.is_declaration]
    del targets[_MAX_TARGETS:]
    return any(holds(it.words, target) for it in reader.walk() for target in targets)


def _acts(statement: Statement) -> bool:
    """Setters and assignments may run in any order."""
    names = [name for name, _ in calls(statement.words)]
    is_call = idioms.is_action(statement) and not statement.target and bool(names)
    return is_call and not names[0].lower().startswith(b"set") and not idioms.is_logging(statement)


def _other_scope(pair: MemberPair, old: Statement, new: Statement) -> str | None:
    """Only a block that both versions have counts. A new or lost one has its own finding."""
    found = pair.found
    if not pair.does_something(new) or pair.reach.is_settled(new):
        return None
    for inside, other, verb in ((old, new, "no longer"), (new, old, "now")):
        scope = inside.parent
        if scope and scope.role in _SCOPES and found.is_kept(scope):
            is_outside = found.partner[scope] not in set(other.ancestors())
            if (
                is_outside
                and other.parent
                and found.partner.get(other.parent) in set(scope.ancestors())
            ):
                return f"{quoted(new)} is {verb} inside {quoted(scope)}."
    return None
