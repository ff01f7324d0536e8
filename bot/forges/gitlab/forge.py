"""GitLab's side of a review."""

import logging
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from faultcast.bot.clients.gitlab import API_ERRORS, describe, is_refused, with_retries
from faultcast.bot.forges.gitlab.code_quality import render_code_quality
from faultcast.bot.forges.gitlab.environment import MergeRequestEvent
from faultcast.bot.forges.gitlab.job import TESTED, GitLabJob
from faultcast.bot.forges.gitlab.links import GitLabLinks
from faultcast.bot.forges.gitlab.notes import post_note
from faultcast.bot.forges.gitlab.published import published_models
from faultcast.bot.report.render.formats import render
from faultcast.bot.report.schema import Record
from faultcast.bot.review.forge import FetchedChange, NoModel, Severity
from faultcast.bot.review.history import find_base, gather
from faultcast.bot.review.model_sources import find_models
from faultcast.bot.review.one_comment import Draft
from faultcast.bot.review.progress import ReviewComment
from faultcast.bot.verify.results import MAX_BYTES

log = logging.getLogger(__name__)

TOKEN_NEEDS = "an access token with the api scope and the Reporter role"


class _MergeRequest(Record):
    state: str
    sha: str | None
    target_branch: str
    labels: tuple[str, ...] = ()


class GitLabForge(Struct, frozen=True):
    job: GitLabJob
    event: MergeRequestEvent

    @property
    def head(self) -> str:
        """A merged results pipeline runs on a merge that is no commit of the author's."""
        return self.event.source_branch_sha or self.job.commit

    @property
    def links(self) -> GitLabLinks:
        return GitLabLinks(self.job.pipeline.target_url, self.head, self.event.iid)

    @property
    def how_to_waive(self) -> str:
        label = self.job.options.waiver_label
        where = "" if self.event.iid else "open a merge request, "
        return f"To waive the gate, {where}add the label {label} and run a new pipeline."

    def tell(self, severity: Severity, message: str) -> None:
        self.job.console.tell(severity, message)

    def fetch(self) -> FetchedChange:
        clone, event = self.job.clone, self.event
        gather(self.job, [event.target_branch_name], [self.head])
        # A runner's own copy of the branch may be a fork's, or left from an old job.
        branch = f"refs/heads/{event.target_branch_name}" if clone.has_fetched else None
        base = find_base(clone, [event.target_branch_sha, branch, event.diff_base_sha])
        return FetchedChange(clone, base, self.head)

    def find_models(self, change: FetchedChange) -> Iterator[Path | NoModel]:
        return find_models(self.job, change.base, change.head, published_models(self.job))

    def test_results(self) -> bytes | None:
        """The runner has put the artifacts of the jobs that this one needs into its folder."""
        path = self.job.workspace / TESTED
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)

    def publish(self, comment: ReviewComment) -> None:
        report = comment.report
        files = {
            "report.json": render(report, "json"),
            "report.md": comment.summary(),
            "gl-code-quality-report.json": render_code_quality(report),
        }
        for name, content in files.items():
            (self.job.results / name).write_text(content, encoding="utf-8")
        self.job.console.write(render(report, "text"))
        if self.job.options.comment and not self._is_in_train:
            self._post(Draft(comment, self.job.pipeline.pipeline_id))

    def gate_waiver(self) -> str | None:
        if self._is_in_train:
            return "The gate does not apply in a merge train: each merge request has passed it."
        label = self.job.options.waiver_label
        if label.casefold() in map(str.casefold, self._as_it_is_now().labels):
            return f"The gate is waived by the label {label}."
        return None

    @property
    def _is_in_train(self) -> bool:
        return self.event.event_type == "merge_train"

    def _post(self, draft: Draft) -> None:
        job = self.job
        instead = "The report is above, and among the job's artifacts."
        if self.event.iid is None:
            later = "Once it has one, the next push or a retry of this job writes the note."
            self.tell("notice", f"This branch has no open merge request. {later} {instead}")
            return
        if not job.client.private_token:
            remedy = (
                "A member can run the pipeline in the parent project."
                if job.pipeline.runs_in_fork
                else f"Set GITLAB_TOKEN to {TOKEN_NEEDS}, in a variable that is not protected."
            )
            self.tell("notice", f"A job's own token cannot write notes. {remedy} {instead}")
            return
        notes = job.project.mergerequests.get(self.event.iid, lazy=True).notes
        try:
            if post_note(job.client, notes, draft, self._is_current) is None:
                log.info("No note: there is no code to score, or another job knows better.")
        except API_ERRORS as error:
            refused = f"GITLAB_TOKEN must be {TOKEN_NEEDS} that has not expired."
            remedy = refused if is_refused(error) else "Run the job again."
            self.tell("warning", f"The note was not posted. {describe(error)} {remedy} {instead}")

    def _is_current(self) -> bool:
        now = self._as_it_is_now()
        then = ("opened", self.head, self.event.target_branch_name)
        return (now.state, now.sha, now.target_branch) == then

    def _as_it_is_now(self) -> _MergeRequest:
        """A job that is slow or retried still has its pipeline's old variables."""
        if iid := self.event.iid:
            try:
                found = with_retries(lambda: self.job.project.mergerequests.get(iid))
                return _MergeRequest.model_validate(found.attributes)
            except API_ERRORS as error:
                log.info("Taking the merge request as the pipeline has it. %s", describe(error))
        branch, labels = self.event.target_branch_name, tuple(self.event.labels.split(","))
        return _MergeRequest(state="opened", sha=self.head, target_branch=branch, labels=labels)
