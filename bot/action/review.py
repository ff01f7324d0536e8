"""Scores a change and reports on it."""

import logging

from bot.action.events import Target
from bot.action.feedback import give_feedback, pull_as_it_is_now
from bot.action.history import gather_change
from bot.action.job import Job
from bot.action.model_sources import NoModel, find_models
from bot.render.comment import render_comment
from bot.render.formats import render
from bot.render.links import Links
from bot.report import Report
from bot.scoring import score_range
from models.store import ModelError

logger = logging.getLogger(__name__)


def review(job: Job, target: Target) -> Report:
    report, notes = _score(job, target)
    number = target.pull.number if target.pull else None
    links = Links(job.context.repository_url, report.head, number)
    job.runner.summarise(render_comment(report, links, notes, full=True))
    _write_outputs(job, report)
    give_feedback(job, target, report, render_comment(report, links, notes))
    return report


def gate_waiver(job: Job, target: Target) -> str | None:
    """Why `fail-above` does not apply, if it does not."""
    if job.context.event_name == "merge_group":
        return "The gate does not apply in a merge queue: each pull request has passed it."
    label = job.inputs.waiver_label
    if target.pull and pull_as_it_is_now(job, target.pull).has_label(label):
        return f"The gate is waived by the label {label}."
    return None


def _score(job: Job, target: Target) -> tuple[Report, list[str]]:
    clone, base = gather_change(job, target)
    model = next(find_models(job, clone, base, target.head))
    if not isinstance(model, NoModel):
        try:
            return score_range(clone.folder, base, target.head, model), []
        except ModelError as error:
            job.runner.annotate("warning", str(error))
            model = NoModel("the trained one is damaged or does not fit this history or release")
    note = f"Used the built-in model, because {model.cause}."
    logger.info("%s", note)
    return score_range(clone.folder, base, target.head, None), [note]


def _write_outputs(job: Job, report: Report) -> None:
    report_path, sarif_path = job.results / "report.json", job.results / "report.sarif"
    report_path.write_text(render(report, "json"), encoding="utf-8")
    sarif_path.write_text(render(report, "sarif"), encoding="utf-8")
    job.runner.output("risk", f"{report.risk:.4f}")
    job.runner.output("level", report.level)
    job.runner.output("model", report.model.kind)
    job.runner.output("report-path", report_path)
    job.runner.output("sarif-path", sarif_path)
