"""Puts a change's checks in order, and chooses the few that stand above the fold.

The order is a plain rule. Models fitted on the lines that later fixes mend did no better.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.syntax.differences.records import Difference, Kind, Trait

MAX_CHECKS = 3  # above the fold
# These say something that the diff does not show.
_BEYOND_THE_DIFF = {Kind.FIX_UNDONE, Kind.SYNTAX_ERROR}
# These tell of a lost protection, or of a changed default, bound or contract.
EASILY_OVERLOOKED = {
    *(Kind.GUARD_REMOVED, Kind.VALIDATION_REMOVED, Kind.LOCK_REMOVED, Kind.CLEANUP_REMOVED),
    *(Kind.ANNOTATION_REMOVED, Kind.EXCEPTION_SWALLOWED, Kind.ORDER_CHANGED, Kind.BOUND_CHANGED),
    *(Kind.CONSTANT_CHANGED, Kind.DEFAULT_CHANGED, Kind.CONTRACT_CHANGED, Kind.IMPORT_CHANGED),
}
_DECLARATIONS = {Kind.DECLARATION_CHANGED, Kind.NEW_CODE, Kind.DELETED_CODE}
_CHOOSING = EASILY_OVERLOOKED | {
    *(Kind.CONDITION_CHANGED, Kind.CONDITION_ADDED, Kind.EXIT_ADDED),
    *(Kind.BRANCH_ADDED, Kind.BRANCH_REMOVED),
}
_ONLY_IN_ANOTHER_ORDER = ("runs before", "stands before")
_NOVELTY_POWER = 0.25
_IF_IT_SAYS_LITTLE, _IF_FROM_A_FIX = 0.5, 2.0  # factors of a check's weight
_IF_IN_THE_SAME_FUNCTION = 0.6  # for each weightier check there


class RankedChecks(NamedTuple):
    """Each list has the most important first."""

    above_fold: list[Difference]
    folded: list[Difference]
    muted: list[Difference]


def rank_checks(
    evidence: ChangeEvidence,
    *,
    is_low: bool,
    is_muted: Callable[[str, str], bool] = lambda kind, path: False,
) -> RankedChecks:
    """If the risk is above low and no tests were asked, one check leads even without a claim."""
    weights = _weights(evidence)
    checks = sorted(evidence.checks, key=lambda check: -weights[check.id])
    muted = [check for check in checks if is_muted(check.kind, check.path)]
    active = [check for check in checks if not is_muted(check.kind, check.path)]
    claims = {check.id: _claim(check, evidence) for check in active}
    if not (is_low or evidence.is_verified):
        riskiest = [file.path for file in evidence.files[:1]]
        open_checks = (
            check
            for check in active
            if claims[check.id] >= 0
            if riskiest in ([], [check.path]) or not _says_little(check)
        )
        if leading := min(open_checks, key=_unfitness_to_lead, default=None):
            claims[leading.id] = max(claims[leading.id], 1)
    active.sort(key=lambda check: -claims[check.id])
    distinct, repeats = _set_repeats_apart(active)
    distinct = sorted(_spread(distinct, weights), key=lambda check: -claims[check.id])
    above_fold = [check for check in distinct[:MAX_CHECKS] if claims[check.id] > 0]
    return RankedChecks(above_fold, [*distinct[len(above_fold) :], *repeats], muted)


def _weights(evidence: ChangeEvidence) -> dict[str, float]:
    """A check weighs more the more lines are edited there, and the more of their code is novel."""
    edited_lines = {file.path: file.edited_lines for file in evidence.files}
    weights = {}
    for check in evidence.checks:
        edited = edited_lines.get(check.path, ())
        lines = bisect_right(edited, check.end) - bisect_left(edited, check.start)
        weight = (1 + lines) * (1 + check.novelty) ** _NOVELTY_POWER
        weight *= _IF_IT_SAYS_LITTLE if _says_little(check) else 1
        origin = evidence.origins.get(check.id)
        is_from_a_fix = origin is not None and origin.is_fix
        weights[check.id] = weight * (_IF_FROM_A_FIX if is_from_a_fix else 1)
    return weights


def _spread(checks: Sequence[Difference], weights: Mapping[str, float]) -> list[Difference]:
    """Sorts by weight, so that one function does not take all the first places."""
    earlier, lowered = Counter[tuple[str, str | None]](), {}
    for check in checks:
        function = check.path, check.function
        lowered[check.id] = weights[check.id] * _IF_IN_THE_SAME_FUNCTION ** earlier[function]
        earlier[function] += 1
    return sorted(checks, key=lambda check: -lowered[check.id])


def _unfitness_to_lead(check: Difference) -> tuple[bool, ...]:
    """A key for sorting. What the diff does not show leads, and then an edit to which code runs."""
    merits = (
        check.elsewhere or check.facts,
        not _says_little(check),
        check.context,
        check.novelty and check.kind in _CHOOSING,
    )
    return tuple(not merit for merit in merits)


def _says_little(check: Difference) -> bool:
    """Whether it says no more than that a declaration or a line came, went or moved."""
    if check.trait:
        return check.trait is not Trait.OVERRIDE
    code = check.description.values[0] if check.description else ""
    is_store = check.kind is Kind.STATEMENT_ADDED and "(" not in str(code)
    is_rewrite = check.old and check.new and check.pattern not in _ONLY_IN_ANOTHER_ORDER
    is_unexplained = check.kind is Kind.CODE_CHANGED and not is_rewrite
    return check.kind in _DECLARATIONS or is_store or is_unexplained


def _claim(check: Difference, evidence: ChangeEvidence) -> int:
    """How strong its claim to a place above the fold is. With none, it is 0 or less."""
    tested = evidence.tested.get(check.id)
    if check.elsewhere or check.kind in _BEYOND_THE_DIFF:
        return 4
    if tested == "noticed":
        return -1
    is_overlooked = check.kind in EASILY_OVERLOOKED
    if tested or (check.id in evidence.entangled and check.kind is not Kind.CONTRACT_CHANGED):
        return 2 + is_overlooked if check.id in evidence.missing_tests else 0
    if check.facts:
        return 2
    return int(is_overlooked)


def _set_repeats_apart(checks: Sequence[Difference]) -> tuple[list[Difference], list[Difference]]:
    """A repeat lies at the same lines as an earlier check, or says the same."""
    distinct, repeats = [], []
    lines, descriptions = set[tuple[str, int]](), set[object]()
    for check in checks:
        own = {(check.path, line) for line in range(check.start, check.end + 1)}
        if check.description in descriptions or (
            not check.elsewhere and 2 * len(own & lines) > len(own)
        ):
            repeats.append(check)
        else:
            distinct.append(check)
            lines |= own
            descriptions.add(check.description)
    return distinct, repeats
