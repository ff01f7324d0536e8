"""What to check in an assessed change, and which tests to run."""

from dataclasses import dataclass

from faultcast.mining.evidence.inspecting import ChangedMember, Check, inspect
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.ranker.checks import CheckOrder, check_rows, choose_checks
from faultcast.models.scoring.assessment import Assessment
from faultcast.models.storage.loading import Model
from faultcast.models.storage.parts import CHECKS_FILE


@dataclass(frozen=True)
class Advice:
    members: list[ChangedMember]
    checks: list[Check]  # the most important first


def advise(
    model: Model, view: RepositoryView, traced: TracedChange, assessment: Assessment, is_low: bool
) -> Advice:
    found = inspect(view, assessment.edits, traced.edits)
    if not found.checks:
        return Advice(found.members, [])
    row_of = {id(edit): row for row, edit in enumerate(assessment.edits)}
    rows = check_rows(
        found.checks, assessment.features[[row_of[id(it.member.edit)] for it in found.checks]]
    )
    order = CheckOrder.from_arrays(model.parts_with(CHECKS_FILE).arrays(CHECKS_FILE))
    return Advice(found.members, choose_checks(found.checks, order.chances(rows), is_low))
