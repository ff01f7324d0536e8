"""Finds the unchanged code that no longer fits a change. docs/left-behind.md lists the kinds."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from faultcast.mining.git.repository import Repository
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.base_branch import changed_on_base
from faultcast.mining.usage.callers import changed_contracts, unfit_calls
from faultcast.mining.usage.change import Change, Finding, Spot
from faultcast.mining.usage.copies import missed_copies
from faultcast.mining.usage.limits import MAX_NAMES, MAX_PLACES
from faultcast.mining.usage.members import new_members, unhandled
from faultcast.mining.usage.removed import moved_module_name, removals, still_imported, still_used
from faultcast.mining.usage.undefined import undefined_names
from faultcast.syntax.differences.records import Difference, Kind, Place, described
from faultcast.syntax.structure.functions import function_at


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
    change = Change(repository, scope, edits, base, head)
    checks = [difference for difference in differences if not difference.harmless]
    found = [
        *_users_left_behind(change),
        *((Kind.COPY_MISSED, finding) for finding in missed_copies(change, checks)),
    ]
    if base_tip != base:
        tip = change.lookup_at(base_tip).snapshot
        found += [(Kind.BASE_CHANGED, finding) for finding in changed_on_base(change, tip)]
    as_checks = (_as_check(kind, finding) for kind, finding in found)
    return list({check.id: check for check in as_checks}.values())


def _users_left_behind(change: Change) -> Iterator[tuple[Kind, Finding]]:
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
    gone = [still_imported(change, changed, word) for changed, word in moved]
    gone += [still_used(change, removal) for removal in removed]
    told = {(finding.values[0], spot) for finding in gone if finding for spot in finding.elsewhere}
    yield from ((Kind.STILL_USED, finding) for finding in gone if finding)
    for contract in contracts:
        yield from ((Kind.CALL_UNFIT, finding) for finding in unfit_calls(change, contract))
    for finding in filter(None, (unhandled(change, member) for member in members)):
        yield Kind.MEMBER_UNHANDLED, finding
    for finding in (each for changed in files for each in undefined_names(change, changed)):
        if (finding.values[0], finding.elsewhere[0]) not in told:
            yield (
                Kind.UNDEFINED_NAME if "undefined" in finding.pattern else Kind.STILL_USED,
                finding,
            )


def _as_check(kind: Kind, finding: Finding) -> Difference:
    """The sentence's first gap holds the places. A deleted file's check stands at its user."""
    spots = list(dict.fromkeys(finding.elsewhere))
    places = tuple(map(_place, spots[:MAX_PLACES]))
    shown = _place(finding.edit) if finding.edit.file.source.text else places[0]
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
        others = (place.function or place.path for place in places[1:])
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


def _place(spot: Spot) -> Place:
    function = function_at(spot.file.source, spot.line)
    return Place(spot.file.path, spot.line, spot.line, function.name if function else None)
