"""GitHub's side of a review."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from faultcast.bot.forges.github.events import Target
from faultcast.bot.forges.github.feedback import give_feedback, pull_as_it_is_now
from faultcast.bot.forges.github.history import gather_change
from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.forges.github.links import GitHubLinks
from faultcast.bot.forges.github.published import published_models
from faultcast.bot.forges.github.tested import uploaded_results
from faultcast.bot.report.render.formats import render
from faultcast.bot.review.forge import FetchedChange, NoModel, Severity
from faultcast.bot.review.model_sources import find_models
from faultcast.bot.review.progress import ReviewComment


class GitHubForge(Struct, frozen=True):
    job: GitHubJob
    target: Target

    @property
    def links(self) -> GitHubLinks:
        number = self.target.pull.number if self.target.pull else None
        return self.job.links(self.target.head, number)

    @property
    def how_to_waive(self) -> str:
        label = self.job.options.waiver_label
        remedy = f"To waive the gate, add the label {label} and run the job again."
        return remedy if self.target.pull else ""

    def tell(self, severity: Severity, message: str) -> None:
        self.job.runner.tell(severity, message)

    def fetch(self) -> FetchedChange:
        return FetchedChange(self.job.clone, gather_change(self.job, self.target), self.target.head)

    def find_models(self, change: FetchedChange) -> Iterator[Path | NoModel]:
        return find_models(self.job, change.base, change.head, published_models(self.job))

    def test_results(self) -> str | bytes | None:
        context, pull = self.job.context, self.target.pull
        if context.event_name == "workflow_run" and pull and not context.is_gitea:
            return uploaded_results(self.job, pull)
        return self.job.options.tested

    def publish(self, comment: ReviewComment) -> None:
        runner, results, report = self.job.runner, self.job.results, comment.report
        runner.summarise(comment.summary())
        report_path, sarif_path = results / "report.json", results / "report.sarif"
        report_path.write_text(render(report, "json"), encoding="utf-8")
        sarif_path.write_text(render(report, "sarif"), encoding="utf-8")
        runner.output("risk", f"{report.risk:.4f}")
        runner.output("level", report.level)
        runner.output("model", report.model.kind)
        runner.output("report-path", report_path)
        runner.output("sarif-path", sarif_path)
        give_feedback(self.job, self.target, comment)

    def gate_waiver(self) -> str | None:
        if self.job.context.event_name == "merge_group":
            return "The gate does not apply in a merge queue: each pull request has passed it."
        label, pull = self.job.options.waiver_label, self.target.pull
        if pull and pull_as_it_is_now(self.job, pull).has_label(label):
            return f"The gate is waived by the label {label}."
        return None
