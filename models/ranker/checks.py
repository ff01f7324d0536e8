"""Puts a change's checks in order, and chooses the few that stand above the fold."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.mining.features.table import COLUMN
from faultcast.mining.support.arrays import Arrays
from faultcast.mining.support.numbers import sigmoid
from faultcast.mining.support.times import DAY
from faultcast.models.trees.arrays import Trees
from faultcast.syntax.differences.records import Difference, Kind, described

MAX_CHECKS = 3  # above the fold
# These say something that the diff does not show.
_BEYOND_THE_DIFF = {Kind.FIX_UNDONE, Kind.SYNTAX_ERROR}
# These tell of a lost protection, or of a changed default, bound or contract.
EASILY_OVERLOOKED = {
    *(Kind.GUARD_REMOVED, Kind.VALIDATION_REMOVED, Kind.LOCK_REMOVED, Kind.CLEANUP_REMOVED),
    *(Kind.ANNOTATION_REMOVED, Kind.EXCEPTION_SWALLOWED, Kind.ORDER_CHANGED, Kind.BOUND_CHANGED),
    *(Kind.CONSTANT_CHANGED, Kind.DEFAULT_CHANGED, Kind.CONTRACT_CHANGED, Kind.IMPORT_CHANGED),
}
_UNKNOWN_AGE_DAYS = 3650.0


def check_features(evidence: ChangeEvidence) -> list[dict[str, float]]:
    """For each of `evidence.checks`, what is known of it, by name. Its kind is one of the names."""
    files = {file.path: file for file in evidence.files}
    pasts = {past.member: past for past in evidence.pasts}
    all_edited = sum(len(file.edited_lines) for file in evidence.files)
    in_member, seen = Counter(check.member for check in evidence.checks), Counter[object]()
    rows = []
    for check in evidence.checks:
        file, member, origin = files.get(check.path), check.member, evidence.origins.get(check.id)
        span = sum(check.start <= line <= check.end for line in file.edited_lines) if file else 0
        row = dict(zip(COLUMN, file.features, strict=True)) if file else {}
        row |= {check.kind.value: 1, **check.shape._asdict()}
        row |= {
            "span_lines": span,
            "span_share": span / max(1, all_edited),
            "is_function": check.function is not None,
            "line_age_days": origin.age / DAY if origin else _UNKNOWN_AGE_DAYS,
            "line_from_fix": bool(origin and origin.fix),
            "past_edits": 0,  # the function's count, and not the file's feature of that name
        }
        if member:
            row |= {
                "member_statements": member.statements,
                "member_changed": member.statements_changed,
                "member_branches_changed": member.branches_changed,
                "member_findings": in_member[member],
                "place_in_member": seen[member],
            }
            seen[member] += 1
        if member and (past := pasts.get(member)):
            row |= {
                "past_edits": past.recent_edits,
                "past_fixes": past.fix_count,
                "users": past.users,
            }
        rows.append(row)
    return rows


@dataclass(frozen=True)
class CheckOrder:
    """Boosted trees over features that it knows by name. A feature that a check lacks is 0."""

    features: tuple[str, ...]
    trees: Trees

    def chances(self, rows: Sequence[Mapping[str, float]]) -> np.ndarray:
        """For each check, the chance that a fix will have to mend the code that it is about."""
        return sigmoid(self.trees.total(as_table(rows, self.features)))

    def to_arrays(self) -> Arrays:
        return {"features": np.array(self.features), **self.trees.to_arrays()}

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> Self:
        return cls(tuple(stored["features"].tolist()), Trees.from_arrays(stored))


def as_table(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> np.ndarray:
    values = [[row.get(name, 0) for name in names] for row in rows]
    return np.array(values, np.float32).reshape(len(rows), len(names))


class RankedChecks(NamedTuple):
    """Each list has the most important first."""

    above_fold: list[Difference]
    folded: list[Difference]
    muted: list[Difference]


def rank_checks(
    order: CheckOrder,
    evidence: ChangeEvidence,
    *,
    is_low: bool,
    is_muted: Callable[[str, str], bool] = lambda kind, path: False,
) -> RankedChecks:
    """If the risk is above low and no tests were asked, the likeliest check is never folded."""
    checks = evidence.checks
    chances = order.chances(check_features(evidence)) if checks else np.zeros(0)
    by_chance = [checks[at] for at in np.argsort(-chances, kind="stable")]
    muted = [check for check in by_chance if is_muted(check.kind, check.path)]
    active = [check for check in by_chance if not is_muted(check.kind, check.path)]
    claims = {check.id: _claim(check, evidence) for check in active}
    open_checks = (check for check in active if claims[check.id] >= 0)
    leading = min(
        open_checks,
        key=lambda check: (_says_little(check), not _rewrites_a_fix(check, evidence)),
        default=None,
    )
    if leading and not is_low and not evidence.is_verified:
        claims[leading.id] = max(claims[leading.id], 1)
    active.sort(key=lambda check: -claims[check.id])
    distinct, repeats = _set_repeats_apart(active)
    above_fold = [check for check in distinct[:MAX_CHECKS] if claims[check.id] > 0]
    return RankedChecks(above_fold, [*distinct[len(above_fold) :], *repeats], muted)


def _rewrites_a_fix(check: Difference, evidence: ChangeEvidence) -> bool:
    origin = evidence.origins.get(check.id)
    return origin is not None and origin.fix is not None


def _says_little(check: Difference) -> bool:
    """Whether it says no more than that a declaration, or a line, came or went."""
    description = check.description or described("", "")
    is_plain = check.kind in (Kind.DECLARATION_CHANGED, Kind.NEW_CODE, Kind.DELETED_CODE)
    is_plain &= not check.pattern.startswith("override ")
    is_store = check.kind is Kind.STATEMENT_ADDED and "(" not in str(description.values[0])
    return (
        is_plain
        or is_store
        or _is_bookkeeping(check)
        or (check.kind is Kind.CODE_CHANGED and check.pattern in ("new", "gone"))
    )


def _is_bookkeeping(check: Difference) -> bool:
    """Tests rarely notice a helping variable, or code that only moved."""
    return check.pattern.startswith("variable ") or check.pattern == "moved"


def _claim(check: Difference, evidence: ChangeEvidence) -> int:
    """How strong its claim to a place above the fold is. With none, it is 0 or less."""
    tested = evidence.tested.get(check.id)
    if check.elsewhere or check.kind in _BEYOND_THE_DIFF:
        return 4
    if tested == "noticed":
        return -1
    is_overlooked = check.kind in EASILY_OVERLOOKED
    if tested:
        return 2 + is_overlooked if check.id in evidence.missing_tests else 0
    return 1 + _rewrites_a_fix(check, evidence) if is_overlooked else 0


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
