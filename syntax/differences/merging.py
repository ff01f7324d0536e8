"""Joins the differences of one file that are parts of one edit."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from faultcast.syntax.differences.records import Difference, Harmless, Kind, Lines, Trait, described

# The sentences for code in whose place other code stands, and for code that stands elsewhere.
REPLACING = ("replaced", "in its place", "failure ignored")
MOVING = (
    "moved between",
    "moved to",
    "moved from",
    "moved and edited",
    "moved with changes",
    "left to callee",
    "inlined with changes",
)
_PLAIN_KINDS = (Kind.STATEMENT_ADDED, Kind.BRANCH_ADDED, Kind.CODE_CHANGED)
_MAX_REPLACING = 100  # in one file


def merged(differences: Sequence[Difference]) -> list[Difference]:
    differences = _without_departures(list(differences))
    checks = _told_once([each for each in differences if not each.harmless])
    checks = _without_helping_variables(checks)
    in_checks = {line for check in checks for line in range(check.start, check.end + 1)}
    quiet = [
        each
        for each in differences
        if each.harmless
        # The brackets of a new block, for one, are no edit of their own.
        if each.harmless not in (Harmless.LAYOUT, Harmless.SAME_LOGIC)
        or not in_checks.issuperset(range(each.start, each.end + 1))
    ]
    return [*checks, *_joined(quiet)]


def _told_once(checks: list[Difference]) -> list[Difference]:
    """Code that gave way to other code is one edit, and the more telling check stands for it."""
    kept = dict(enumerate(checks))
    replacing = [at for at, check in kept.items() if check.pattern in REPLACING]
    for at in replacing[:_MAX_REPLACING]:
        gone = kept[at]
        beside = (
            other_at
            for other_at, other in kept.items()
            if other.new and other.member == gone.member and _is_replacement(other, gone)
        )
        if (other_at := next(beside, None)) is None:
            continue
        fresh = kept[other_at]
        if fresh.kind is Kind.BRANCH_ADDED and gone.kind is Kind.CODE_CHANGED:
            continue  # only the branch's own sentence tells what it leads to
        if fresh.old is None and fresh.kind in _PLAIN_KINDS:
            winner_at, loser_at = at, other_at
        elif gone.kind is Kind.CODE_CHANGED:
            winner_at, loser_at = other_at, at
            if fresh.description and gone.description and gone.novelty:  # more than its form goes
                lost = described("taken out", gone.description.values[0])
                kept[other_at] = replace(
                    fresh, description=described("both", fresh.description, lost)
                )
        else:
            continue
        kept[winner_at] = replace(
            kept[winner_at],
            start=min(gone.start, fresh.start),
            end=max(gone.end, fresh.end),
            old=_hull(gone.old, fresh.old),
            new=fresh.new,
        )
        del kept[loser_at]
    return list(kept.values())


def _without_departures(checks: list[Difference]) -> list[Difference]:
    """Code that moved is told where it arrives. The place that it left becomes a quiet edit."""
    arrivals = {each.description for each in checks if each.new and each.trait is Trait.ONLY_MOVED}
    return [
        replace(check, description=None, harmless=Harmless.MOVED)
        if check.description in arrivals and not check.new
        else check
        for check in checks
    ]


def _without_helping_variables(checks: list[Difference]) -> list[Difference]:
    """A variable that comes or goes within the lines of another check is a part of that edit.

    One whose value brings in or takes away other names than its own is an edit by itself.
    """
    variables = [e for e in checks if e.trait is Trait.HELPING_VARIABLE and e.novelty <= 1]
    others = [check for check in checks if check not in variables]
    lines = {line for check in others for line in range(check.start, check.end + 1)}
    return others + [check for check in variables if not {check.start, check.end} <= lines]


def _is_replacement(fresh: Difference, gone: Difference) -> bool:
    is_beside = fresh.start <= gone.end + 1 and gone.start <= fresh.end + 1
    if not (is_beside and fresh.description and gone.description) or fresh.pattern in REPLACING:
        return False
    is_named = not set(gone.description.values).isdisjoint(fresh.description.values)
    return fresh.old is not None or is_named


def _hull(*ranges: Lines | None) -> Lines:
    known = list(filter(None, ranges))
    return Lines(min(lines.start for lines in known), max(lines.end for lines in known))


def _joined(quiet: Iterable[Difference]) -> list[Difference]:
    """Harmless edits that touch each other become one, if they have the same reason."""
    joined: list[Difference] = []
    for each in sorted(quiet, key=lambda each: (each.harmless, each.start)):
        if joined and joined[-1].harmless is each.harmless and each.start <= joined[-1].end + 1:
            joined[-1] = replace(joined[-1], end=max(joined[-1].end, each.end), old=None, new=None)
        else:
            joined.append(each)
    return sorted(joined, key=lambda each: each.start)
