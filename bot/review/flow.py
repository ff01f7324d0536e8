"""Scores a change, reports on it and applies the gate."""

import logging

from faultcast.bot.commands.score import score_range
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.schema import Report
from faultcast.bot.review.forge import Console, Forge
from faultcast.bot.review.model_sources import with_best_model
from faultcast.bot.review.progress import ReviewComment
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

DONE, GATE_TRIPPED, FAILED = 0, 1, 2


def review(forge: Forge, fail_above: float | None) -> int:
    """The job's exit status. A failure fails the job only under a gate."""
    try:
        report, notes = _score(forge)
        forge.publish(ReviewComment(report, forge.links, notes))
    except Exception as error:
        return report_failure(forge, error, fail_above is not None and _gate_holds(forge))
    problem = None if fail_above is None else report.gate_problem(fail_above)
    if problem is None or not _gate_holds(forge):
        return DONE
    forge.tell("error", f"{problem} {forge.how_to_waive}".strip())
    return GATE_TRIPPED


def report_failure(console: Console, error: Exception, strict: bool) -> int:
    if not isinstance(error, FaultcastError):
        log.error("Unexpected failure", exc_info=error)
    console.tell("error" if strict else "warning", f"Faultcast could not finish. {describe(error)}")
    return FAILED if strict else DONE


def _gate_holds(forge: Forge) -> bool:
    if waiver := forge.gate_waiver():
        forge.tell("notice", waiver)
    return waiver is None


def _score(forge: Forge) -> tuple[Report, list[str]]:
    change = forge.fetch()
    return with_best_model(
        forge.find_models(change),
        forge,
        lambda model: score_range(change.clone.folder, change.base, change.head, model),
    )
