"""Statements that run in another order, or inside another block."""

from collections.abc import Iterator, Sequence, Set
from itertools import takewhile

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.findings import Answer, Finding, Told, only_moved, told
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.records import Description, Harmless, Kind, described
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import Words, calls, closing, holds
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_SCOPES = (Role.HOLD, Role.TRY, Role.FINALLY, Role.LOOP, Role.IF)
_MAX_TARGETS = 20  # of one statement's assignments that are looked for in another


def reorderings(pair: MemberPair, others: Sequence[Finding]) -> Iterator[Finding]:
    """`others` are the member's other findings, which may explain why a statement moved."""
    found = pair.found
    explained = {
        statement
        for finding in others
        if finding.is_told
        for statement in (finding.old, finding.new, *finding.inner)
    }
    # Such a statement now calls a new function, so it is not the old one in another place.
    taken_over = {finding.new for finding in others if finding.answer is Harmless.MOVED}
    blocks_told = set[Statement]()
    for old, new in found.moved:
        if old.parent is None or new.parent is None or new in explained:
            continue
        if new in taken_over:
            continue
        if not idioms.is_work(new):
            answer: Answer = Harmless.LOGGING if new.words else Harmless.LAYOUT
        elif found.partner.get(old.parent) is new.parent:
            answer = _swap(pair, old, new, old.parent.children, new.parent.children)
        elif _only_follows_its_block(found, old, new, explained):
            continue
        else:
            answer = _other_block(pair, old, new)
        if isinstance(answer, Told) and not _has_no_double(found, old, new):
            answer = only_moved(quoted(new))
        if isinstance(answer, Told) and new.parent in blocks_told:
            answer = answer._replace(kind=Kind.CODE_CHANGED)
        if isinstance(answer, Told):
            blocks_told.add(new.parent)
        if answer:
            yield Finding(answer, old, new, tuple(new.walk())[1:])


def swaps_branches(found: Alignment, old: Statement, new: Statement) -> bool:
    """Whether the code that an `if` ran when it held now runs when it does not, or the reverse."""
    if not (old.role is new.role is Role.IF):
        return False
    for one, other in ((old, new), (new, old)):
        body = [each for each in idioms.body_of(one) if found.is_kept(each)]
        places = {found.partner[each].parent for each in body}
        arms = {each for each in other.children if each.role is Role.ELSE}
        if not arms and idioms.exit_of(other) and other.parent:
            later = other.parent.children[other.parent.children.index(other) + 1 :]
            arms = {other.parent} if all(found.partner[each] in later for each in body) else arms
        if 2 * len(body) > len(idioms.body_of(one)) and places <= arms:
            return True
    return False


def _has_no_double(found: Alignment, old: Statement, new: Statement) -> bool:
    """Where code comes or goes with the same words, it is not known which statement moved."""
    unpaired = (*found.removed, *found.added)
    if any(found.words[each] == found.words[new] for each in unpaired):
        return False
    return all(found.is_kept(each) for each in new.ancestors() if each.role is Role.SWITCH) and (
        found.is_kept(old) or not old.children
    )


def _only_follows_its_block(
    found: Alignment, old: Statement, new: Statement, explained: Set[Statement | None]
) -> bool:
    """Whether a block came or went around it, which has a finding or is a bare `try`."""
    old_blocks, new_blocks = (
        list(takewhile(lambda above: above not in found.partner, side.ancestors()))
        for side in (old, new)
    )
    blocks = [*old_blocks, *new_blocks]
    old_home, new_home = (old_blocks or [old])[-1].parent, (new_blocks or [new])[-1].parent
    stays = old_home is not None and found.partner[old_home] is new_home
    only_tried = stays and all(block.role in (Role.TRY, Role.FINALLY) for block in blocks)
    return only_tried or not explained.isdisjoint(blocks)


def _swap(
    pair: MemberPair,
    old: Statement,
    new: Statement,
    before: list[Statement],
    after: list[Statement],
) -> Answer:
    found, edited = pair.found, pair.file.changed_lines[True]
    was, now = ({each: at for at, each in enumerate(side)} for side in (before, after))
    passed = [
        other
        for other in after
        if found.partner.get(other) in was and idioms.is_work(other)
        if (now[other] < now[new]) != (was[found.partner[other]] < was[old])
        # Two statements that the diff leaves alone did not swap, but were taken for their doubles.
        if not edited.isdisjoint([*new.own_lines, *other.own_lines])
    ]
    passed.sort(key=lambda other: abs(now[other] - now[new]))
    for may_matter, kind in ((_interfere, Kind.ORDER_CHANGED), (_may_interfere, Kind.CODE_CHANGED)):
        if other := next((other for other in passed if may_matter(new, other)), None):
            first, second = sorted((new, other), key=now.__getitem__)
            roles = {first.role, second.role}
            if roles == {Role.ANNOTATION}:
                return told(Kind.CONTRACT_CHANGED, "now wraps", quoted(first), quoted(second))
            both_run = roles.isdisjoint((Role.CASE, Role.ANNOTATION))
            runs = both_run and (first.operator_at or not first.is_declaration)
            pattern = "runs before" if runs else "stands before"
            return told(kind, pattern, *(quoted(idioms.first_step(s)) for s in (first, second)))
    return Harmless.INDEPENDENT_ORDER if passed else None


def _may_interfere(one: Statement, other: Statement) -> bool:
    """Only plain stores and bare declarations surely run alike in any order."""
    if Role.ANNOTATION in (one.role, other.role):
        # One that passes a statement now marks another statement.
        return one.role is not other.role or one.habits.annotations_wrap
    if one.parent and one.is_declaration and not one.operator_at and one.parent.is_declaration:
        return one.parent.role is not Role.HEADER  # the fields of a structure
    are_plain = [
        each.role in (Role.PLAIN, Role.HEADER) and not any(calls(each.words))
        for each in (one, other)
    ]
    shares_target = any(
        a.target and holds(b.words, a.target) for a, b in ((one, other), (other, one))
    )
    return shares_target or not all(are_plain) or _set_properties_of_one_object(one, other)


def _set_properties_of_one_object(one: Statement, other: Statement) -> bool:
    """One setter may overrule the other. An object's stores into itself are mostly plain fields."""
    owner, other_owner = ((each.target or ())[:-1] for each in (one, other))
    is_another_object = owner[-1:] == (b".",) and owner[:-1] not in ((b"self",), (b"this",))
    return one.habits.has_properties and is_another_object and owner == other_owner


def _interfere(one: Statement, other: Statement) -> bool:
    """Whether their order can matter: one writes what the other reads, or both act or exit."""
    if {one.role, other.role} & {Role.ANNOTATION, Role.CASE, Role.CATCH, Role.HEADER}:
        return False
    if _writes_for(one, other) or _writes_for(other, one):
        return True
    if idioms.is_lock(one) or idioms.is_lock(other):
        return True
    exits = [{each.words for each in side.walk() if each.role in EXITS} for side in (one, other)]
    if all(exits) and any(words[0] == b"return" for words in exits[0] ^ exits[1]):
        return True
    acts = [any(map(_acts, step.walk())) for step in (one, other)]
    stores = [idioms.is_action(step) for step in (one, other)]
    return all(acts) or any(exits[at] and (acts[1 - at] or stores[1 - at]) for at in (0, 1))


def _writes_for(writer: Statement, reader: Statement) -> bool:
    targets = [step.target for step in writer.walk() if step.target and not step.is_declaration]
    del targets[_MAX_TARGETS:]
    return any(holds(words, target) for words in _read_at_once(reader) for target in targets)


def _read_at_once(statement: Statement) -> list[Words]:
    """A lambda that is stored, and not handed to a call, reads its variables later."""
    words = statement.words
    arrow = next((at for at, word in enumerate(words) if word in (b"=>", b"lambda")), None)
    if arrow is None or not statement.target or _is_argument(words, arrow):
        return [step.words for step in statement.walk()]
    return [words[:arrow]]


def _is_argument(words: Words, at: int) -> bool:
    return any(closing(words, opening) > at for _, opening in calls(words[:at]))


def _acts(statement: Statement) -> bool:
    """Setters and assignments may run in any order."""
    names = [name for name, _ in calls(statement.words)]
    is_call = idioms.is_action(statement) and not statement.target and bool(names)
    return is_call and not names[0].lower().startswith(b"set") and not idioms.is_logging(statement)


def _other_block(pair: MemberPair, old: Statement, new: Statement) -> Answer:
    found = pair.found
    if pair.reach.is_settled(new):
        return Harmless.SAME_LOGIC
    for inside, other, pattern in ((old, new, "no longer inside"), (new, old, "now inside")):
        scope = inside.parent
        if scope and scope.role in _SCOPES and found.is_kept(scope) and other.parent:
            is_outside = found.partner[scope] not in set(other.ancestors())
            if is_outside and found.partner.get(other.parent) in set(scope.ancestors()):
                kind = Kind.CODE_CHANGED if new.is_declaration else Kind.ORDER_CHANGED
                return told(kind, pattern, quoted(new), quoted(scope))
    for inner, outer, pattern in ((old, new, "no longer inside"), (new, old, "now inside")):
        # The block that held it in one version is still around it in the other.
        stays = outer.parent and found.partner.get(outer.parent) in set(inner.ancestors())
        if stays and (scope := inner.parent) and scope.role is Role.HOLD:
            return told(Kind.CODE_CHANGED, pattern, quoted(new), quoted(scope))
    blocks = [_block_around(side) for side in (old, new)]
    if blocks[0] == blocks[1]:
        return only_moved(quoted(new))
    if _block_was_rewritten(pair, old, new):
        is_edited = not pair.file.changed_lines[True].isdisjoint(new.own_lines)
        return only_moved(quoted(new)) if is_edited else None
    kind = Kind.ORDER_CHANGED if new.role in (Role.ELSE, Role.IF) else Kind.CODE_CHANGED
    return told(kind, "moved between", quoted(new), *blocks)


def _block_was_rewritten(pair: MemberPair, old: Statement, new: Statement) -> bool:
    """Whether the statement stayed where it was, and only the head of its block is another."""
    before, after = old.parent, new.parent
    if before is None or after is None or before.role is not after.role:
        return False
    are_kept = pair.found.is_kept(before) and pair.found.is_kept(after)
    return not are_kept and pair.file.line_now(before.start) == after.start


def _block_around(statement: Statement) -> str | Description:
    block = statement.parent or statement
    if block.role is Role.ELSE and block.parent:
        return described("the else of", quoted(block.parent))
    return quoted(block)
