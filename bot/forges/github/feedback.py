"""Puts a report where reviewers see it. A part that fails stops no other part."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from faultcast.bot.clients.github import API_ERRORS, describe, is_forbidden
from faultcast.bot.forges.github.api.code_scanning import upload_sarif
from faultcast.bot.forges.github.api.comments import own_login, post_comment
from faultcast.bot.forges.github.api.pulls import (
    PullRequest,
    add_label,
    keep_other_labels,
    read_pull,
    remove_label,
)
from faultcast.bot.forges.github.api.statuses import State, set_gate_status
from faultcast.bot.forges.github.events import Target
from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.forges.github.runner import MAX_ANNOTATIONS
from faultcast.bot.report.render.formats import render
from faultcast.bot.report.render.marks import marks
from faultcast.bot.report.schema import Report
from faultcast.bot.review.flow import DONE, FAILED, GATE_TRIPPED
from faultcast.bot.review.one_comment import Draft
from faultcast.bot.review.progress import ReviewComment

logger = logging.getLogger(__name__)

# GitHub answers these with 403 too, though the job has the permission that the call needs.
_OTHER_REFUSALS = {
    "permission to create labels": "Create the label, or give the job `issues: write`.",
    "must be enabled|is not enabled": "Turn on GitHub Code Security, or set sarif to false.",
}


def give_feedback(job: GitHubJob, target: Target, comment: ReviewComment) -> None:
    inputs, pull, report = job.options, target.pull, comment.report
    if inputs.annotations:
        _annotate(job, report)
    if pull and inputs.comment:
        with _reporting_failure(job, pull, "The comment was not posted", "pull-requests"):
            _comment(job, pull, comment)
    if pull and inputs.label:
        with _reporting_failure(job, pull, "The label was not set", "pull-requests"):
            now = pull_as_it_is_now(job, pull)
            if _same_change(pull, now):
                _label(job, now, inputs.label, wanted=report.level == "high")
    if inputs.sarif:
        with _reporting_failure(job, pull, "The SARIF was not uploaded", "security-events"):
            ref = f"refs/pull/{pull.number}/head" if pull else job.context.ref
            upload_sarif(job.api, render(report, "sarif").encode(), report.head, ref)


def pass_gate_to_commit(job: GitHubJob, commit: str, status: int) -> int:
    """A `workflow_run` job reports on the default branch's commit, which is not to blame."""
    states: dict[int, State] = {DONE: "success", GATE_TRIPPED: "failure", FAILED: "error"}
    run_url = f"{job.context.repository_url}/actions/runs/{job.context.run_id}"
    with _reporting_failure(job, None, "The pull request is not gated", "statuses"):
        set_gate_status(job.api, commit, states[status], run_url)
        return DONE if status == GATE_TRIPPED else status
    return status


def pull_as_it_is_now(job: GitHubJob, pull: PullRequest) -> PullRequest:
    """A run that is slow or started again still has its old event."""
    try:
        return read_pull(job.api, pull.number)
    except API_ERRORS as error:
        logger.warning("Taking the pull request as the event gave it. %s", describe(error))
        return pull


def _same_change(then: PullRequest, now: PullRequest) -> bool:
    return (now.state, now.head.sha, now.base.ref) == ("open", then.head.sha, then.base.ref)


def _comment(job: GitHubJob, pull: PullRequest, content: ReviewComment) -> None:
    author = own_login(job.api, job.options.comment_author)
    draft = Draft(content, job.context.run_id)
    comment = post_comment(
        job.api,
        pull.number,
        author,
        draft,
        lambda: _same_change(pull, pull_as_it_is_now(job, pull)),
    )
    if comment is None:
        logger.info("No comment: there is no code to score, or another run knows better.")
        return
    job.runner.output("comment-url", job.links(pull.head.sha, pull.number).comment(comment.id))
    if comment.author.casefold() != author.casefold():
        job.runner.tell(
            "warning",
            f"Set the input comment-author to {comment.author}, "
            "or every push will add another comment.",
        )


def _label(job: GitHubJob, pull: PullRequest, name: str, wanted: bool) -> None:
    if wanted == pull.has_label(name):
        return
    if wanted:
        add_label(job.api, pull, name)
    elif job.context.is_gitea:  # it lets a job's token replace the labels, but not remove one
        keep_other_labels(job.api, pull, name)
    else:
        remove_label(job.api, pull, name)


def _annotate(job: GitHubJob, report: Report) -> None:
    for mark in marks(report)[:MAX_ANNOTATIONS]:
        job.runner.annotate(
            "warning" if mark.is_high else "notice",
            mark.text,
            file=mark.place.path,
            line=mark.place.start,
            endLine=mark.place.end,
        )


@contextmanager
def _reporting_failure(
    job: GitHubJob, pull: PullRequest | None, what: str, permission: str
) -> Iterator[None]:
    try:
        yield
    except API_ERRORS as error:
        from_fork = pull and pull.is_from_fork and job.context.event_name == "pull_request"
        if not is_forbidden(error):
            job.runner.tell("warning", f"{what}. {describe(error)} Run the job again.")
        elif from_fork:
            remedy = "The workflow for forks in the Faultcast set-up guide can write."
            job.runner.tell("notice", f"{what}: a run from a fork is read-only. {remedy}")
        else:
            job.runner.tell("warning", f"{what}. {describe(error)} {_remedy(error, permission)}")


def _remedy(refusal: Exception, permission: str) -> str:
    for cause, remedy in _OTHER_REFUSALS.items():
        if re.search(cause, describe(refusal)):
            return remedy
    return f"Give the job the {permission}: write permission."
