"""Scores a change, reports on it and applies the gate."""

import logging

from faultcast.bot.commands.score import score_range
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.schema import Report
from faultcast.bot.review.forge import Console, Forge
from faultcast.bot.review.model_sources import with_best_model
from faultcast.bot.review.options import Options
from faultcast.bot.review.progress import ReviewComment
from faultcast.bot.verify.results import Results, parse_results
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

DONE, GATE_TRIPPED, FAILED = 0, 1, 2


def review(forge: Forge, options: Options) -> int:
    """The job's exit status. A failure fails the job only under a gate."""
    try:
        report, notes = _score(forge)
        forge.publish(ReviewComment(report, forge.links, notes))
    except Exception as error:
        return report_failure(forge, error, options.is_gated and _gate_holds(forge))
    problem = _gate_problem(report, options)
    if problem is None or not _gate_holds(forge):
        return DONE
    forge.tell("error", f"{problem} {forge.how_to_waive}".strip())
    return GATE_TRIPPED


def report_failure(console: Console, error: Exception, strict: bool) -> int:
    if not isinstance(error, FaultcastError):
        log.error("Unexpected failure", exc_info=error)
    console.tell("error" if strict else "warning", f"Faultcast could not finish. {describe(error)}")
    return FAILED if strict else DONE


def _gate_problem(report: Report, options: Options) -> str | None:
    problem = None if options.fail_above is None else report.gate_problem(options.fail_above)
    if problem or not options.fail_on_unnoticed:
        return problem
    if report.verification is None and any(not check.muted for check in report.all_checks):
        return "No test job has said whether the tests notice this change's edits."
    return report.unnoticed_problem()


def _gate_holds(forge: Forge) -> bool:
    if waiver := forge.gate_waiver():
        forge.tell("notice", waiver)
    return waiver is None


def _score(forge: Forge) -> tuple[Report, list[str]]:
    change = forge.fetch()
    results = _test_results(forge, change.head)
    return with_best_model(
        forge.find_models(change),
        forge,
        lambda model: score_range(
            change.clone.folder, change.base, change.head, model, results=results
        ),
    )


def _test_results(forge: Forge, head: str) -> Results | None:
    """The test job ran the change's code, so results of any other shape are left out."""
    try:
        text = forge.test_results()
        return parse_results(text, head) if text else None
    except FaultcastError as error:
        forge.tell("warning", f"The test job's results are not used. {error}")
        return None
