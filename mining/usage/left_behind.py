"""Finds the unchanged code that no longer fits a change. docs/left-behind.md lists the kinds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import chain

from faultcast.mining.git.repository import Repository
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.base_branch import changed_on_base
from faultcast.mining.usage.callers import changed_contracts, unfit_calls
from faultcast.mining.usage.change import ChangedCode, Leftover, place_of
from faultcast.mining.usage.copies import missed_copies
from faultcast.mining.usage.limits import MAX_NAMES, MAX_PLACES, OutOfWork
from faultcast.mining.usage.members import new_members, unhandled
from faultcast.mining.usage.removed import moved_module_name, removals, still_imported, still_used
from faultcast.mining.usage.undefined import undefined_names
from faultcast.syntax.differences.records import Difference, Kind, described


def left_behind(
    repository: Repository,
    scope: Scope,
    edits: Sequence[FileEdit],
    differences: Sequence[Difference],
    *,
    base: str,
    head: str,
    base_tip: str,
) -> list[Difference]:
    """New checks, each with its `elsewhere`.

    `base` is the commit where the change parted from its base branch, `base_tip` is where that
    branch is now, and `head` holds the files as changed.
    """
    change = ChangedCode(repository, scope, edits, base, head)
    checks = [difference for difference in differences if not difference.harmless]
    found: dict[str, Difference] = {}
    with suppress(OutOfWork):
        for kind, finding in _findings(change, checks, None if base_tip == base else base_tip):
            check = _as_check(kind, finding)
            found.setdefault(check.id, check)
    return list(found.values())


def _findings(
    change: ChangedCode, checks: Sequence[Difference], moved_base: str | None
) -> Iterator[tuple[Kind, Leftover]]:
    """The surest come first, in case the budget ends."""
    told = set()
    for kind, finding in _users_left_behind(change):
        told |= {(finding.values[0], spot) for spot in finding.elsewhere}
        yield kind, finding
    for finding in (each for changed in change.files for each in undefined_names(change, changed)):
        if (finding.values[0], finding.elsewhere[0]) not in told:
            yield Kind.STILL_USED if finding.pattern == "removed" else Kind.UNDEFINED_NAME, finding
    yield from ((Kind.COPY_MISSED, finding) for finding in missed_copies(change, checks))
    if moved_base:
        tip = change.lookup_at(moved_base).snapshot
        yield from ((Kind.BASE_CHANGED, finding) for finding in changed_on_base(change, tip))


def _users_left_behind(change: ChangedCode) -> Iterator[tuple[Kind, Leftover]]:
    """First collects what gives a reason to search, so that one search serves all of it."""
    files = change.files
    moved = [(each, word) for each in files if (word := moved_module_name(each))][:MAX_NAMES]
    removed = [removal for each in files for removal in removals(each)][:MAX_NAMES]
    contracts = [contract for each in files for contract in changed_contracts(each)][:MAX_NAMES]
    members = [member for each in files for member in new_members(change, each)][:MAX_NAMES]
    change.search(
        [
            *(word for _, word in moved),
            *(removal.name for removal in removed if not removal.is_private),
            *(contract.old.name for contract in contracts if not contract.is_private),
            *(member.clue for member in members),
        ]
    )
    imported = (still_imported(change, changed, word) for changed, word in moved)
    used = (still_used(change, removal) for removal in removed)
    for finding in filter(None, chain(imported, used)):
        yield Kind.STILL_USED, finding
    for contract in contracts:
        yield from ((Kind.CALL_UNFIT, finding) for finding in unfit_calls(change, contract))
    missing = filter(None, (unhandled(change, member) for member in reversed(members)))
    for finding in {tuple(each.elsewhere): each for each in missing}.values():  # one for a switch
        yield Kind.MEMBER_UNHANDLED, finding


def _as_check(kind: Kind, finding: Leftover) -> Difference:
    """The sentence's first gap holds the places. A deleted file's check stands at its user."""
    spots = list(dict.fromkeys(finding.elsewhere))
    places = tuple(map(place_of, spots[:MAX_PLACES]))
    shown = place_of(finding.edit) if finding.edit.file.source.text else places[0]
    first = places[0]
    where = described("line", first.start)
    if first.path != shown.path:
        where = described("line of file", first.path.rpartition("/")[2], first.start)
    is_plain = (first.path, first.function) == (shown.path, shown.function)
    if first.function and first.function not in finding.values and not is_plain:
        where = described("place in function", where, first.function)
    if len(spots) > 1 and kind is not Kind.BASE_CHANGED:
        where = described("two places" if len(spots) == 2 else "more places", where, len(spots) - 1)
    description = described(finding.pattern, where, *finding.values)
    if len(spots) > 1 and kind is Kind.BASE_CHANGED:
        others = dict.fromkeys(place.function or place.path for place in places[1:])
        description = described("base changed more", description, described("list", *others))
    names = [value for value in finding.values if isinstance(value, str)]
    stable = names[:1] if kind is Kind.BASE_CHANGED else [finding.pattern, *names]
    identity = repr((kind.value, finding.edit.file.path, shown.function, stable))
    return Difference(
        kind,
        *shown,
        description=description,
        id=sha256(identity.encode()).hexdigest()[:12],
        elsewhere=places,
    )
