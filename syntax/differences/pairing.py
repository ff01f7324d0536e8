"""Decides whether two statements that were lined up are really two versions of one statement.

The alignment also pairs statements for their place, or for a few shared words. That is enough to
account for their lines. To say that one became the other takes the evidence that is asked for here.
"""

from collections.abc import Iterable

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.expressions import calls, names_in
from faultcast.syntax.structure.statements import Role, Statement

_BRANCHES = (Role.IF, Role.CASE, Role.CATCH)
_FAR = 8  # lines
_MOST = 0.5  # of the names of two statements, or of the statements in two bodies


def are_versions(old: Statement, new: Statement, pair: MemberPair) -> bool:
    """They must do the same job, and the job must not be shared out in another way."""
    found = pair.found
    if new.parent is None:
        return True  # the member itself, which was paired by its name
    if idioms.is_logging(old) != idioms.is_logging(new):
        return False
    if (old, new) in found.moved and abs(pair.file.line_now(old.start) - new.start) > _FAR:
        return False
    if _is_written_anew(pair, old):
        return False
    if _is_split_or_joined(found, old, new) or _is_in_another_case(found, old, new):
        return False
    if not (idioms.body_of(old) and idioms.body_of(new)):
        return _are_alike(found, old, new) or _is_only_edit_of_its_block(found, old, new)
    shared = _share_of_body_kept(found, old, new)
    if shared == 1 or (_is_only_edit_of_its_block(found, old, new) and shared > _MOST):
        return True
    return _are_alike(found, old, new) and (shared > 0 or not new.condition)


def _is_written_anew(pair: MemberPair, old: Statement) -> bool:
    """Whether the change writes the same statement in another place, where it may have moved."""
    words, edited = pair.found.words, pair.file.changed_lines[True]
    return any(
        words[new] == words[old] and not edited.isdisjoint(new.own_lines) for new in pair.found.new
    )


def _is_in_another_case(found: Alignment, old: Statement, new: Statement) -> bool:
    """Whether the old one's branch stays, and the new one stands in a new branch outside it."""
    if not (old.parent and new.parent and old.parent.role in _BRANCHES):
        return False
    if not found.is_kept(old.parent) or new.parent in found.partner:
        return False
    return found.partner[old.parent] not in set(new.ancestors())


def _are_alike(found: Alignment, old: Statement, new: Statement) -> bool:
    """They set one variable, make one call in one place, or have most names in common."""
    before, after = found.words[old], found.words[new]
    is_same_target = (
        old.target == new.target or before[: len(old.target)] == after[: len(new.target)]
    )
    if is_same_target and names_in(old.target) - {b"_"}:
        return True
    if old.target and new.target and old.is_declaration != new.is_declaration:
        return False
    if (old, new) in found.moved:  # a value in place of a local's name may be all that they share
        before, after = old.words, new.words
    old_names, new_names = names_in(before), names_in(after)
    old_call, new_call = (next(calls(words), None) for words in (before, after))
    is_same_call = (
        old_call == new_call and old_call and before[: old_call[1]] == after[: old_call[1]]
    )
    if is_same_call and (old, new) not in found.moved:
        return True
    return len(old_names & new_names) > _MOST * min(len(old_names), len(new_names))


def _is_only_edit_of_its_block(found: Alignment, old: Statement, new: Statement) -> bool:
    """Whether every statement beside them has a partner, so that no other pairing is possible."""
    if old.parent is None or new.parent is None or found.partner.get(old.parent) is not new.parent:
        return False
    if new.parent.condition and not found.is_kept(new.parent):
        return False  # the blocks may be unrelated themselves
    partners = [found.partner.get(each) for each in old.parent.children if idioms.is_work(each)]
    beside = list(filter(idioms.is_work, new.parent.children))
    return partners == beside and all(
        each is new or found.is_kept(each) or _is_same_place(found, each) for each in beside
    )


def _is_same_place(found: Alignment, new: Statement) -> bool:
    """For another edit in the block, which must not be a rival for the same partner."""
    return bool(new.children) or _are_alike(found, found.partner[new], new)


def _share_of_body_kept(found: Alignment, old: Statement, new: Statement) -> float:
    before, after = (
        [each for part in idioms.body_of(side) for each in part.walk()] for side in (old, new)
    )
    partners = {
        other
        for each in before
        if (other := found.partner.get(each))
        if found.is_kept(each) or _are_alike(found, each, other)
    }
    return len(partners.intersection(after)) / max(len(before), len(after))


def _is_split_or_joined(found: Alignment, old: Statement, new: Statement) -> bool:
    """Whether new statements took over all that it loses, or removed ones had all that it gains."""
    before, after = names_in(found.words[old]), names_in(found.words[new])
    return _holds_all(found, found.added, before - after) or _holds_all(
        found, found.removed, after - before
    )


def _holds_all(found: Alignment, statements: Iterable[Statement], names: set[bytes]) -> bool:
    return bool(names) and any(names.issubset(found.words[each]) for each in statements)
