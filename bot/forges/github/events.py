"""Reads the event that started the workflow, and finds the change that it is about."""

from typing import Self

from msgspec import Struct
from pydantic import ValidationError

from faultcast.bot.forges.github.api.pulls import CommitId, PullRequest, RepositoryRef, find_pull
from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.forges.github.environment import Context
from faultcast.bot.report.schema import Record
from faultcast.mining.support.errors import FaultcastError

PULL_EVENTS = ("pull_request", "pull_request_target")
NO_COMMIT = "0" * 40


class WorkflowRun(Record):
    event: str
    head_sha: CommitId
    head_branch: str | None
    head_repository: RepositoryRef | None


class MergeGroup(Record):
    base_sha: CommitId
    head_sha: CommitId


class Event(Record):
    action: str | None = None
    deleted: bool = False
    repository: RepositoryRef = RepositoryRef()
    pull_request: PullRequest | None = None
    workflow_run: WorkflowRun | None = None
    merge_group: MergeGroup | None = None
    before: CommitId = NO_COMMIT
    after: CommitId = NO_COMMIT

    @classmethod
    def read(cls, context: Context) -> Self:
        try:
            return cls.model_validate_json(context.event_path.read_bytes())
        except (OSError, ValidationError) as error:
            raise FaultcastError(
                f"GITHUB_EVENT_PATH ({context.event_path}) holds no {context.event_name} event. "
                "Leave it as the runner sets it."
            ) from error


class Target(Struct, frozen=True):
    """A change to score. Without `base`, it is held against the default branch."""

    head: str
    base: str | None
    pull: PullRequest | None = None


class NothingToDo(Struct, frozen=True):
    reason: str


def queued_commit(event: Event) -> str | None:
    """The merge queue's entry, if the run that has just finished was for one."""
    run = event.workflow_run
    return run.head_sha if run and run.event == "merge_group" else None


def released_tag(context: Context, event: Event) -> str | None:
    is_withdrawn = event.deleted or event.action in ("deleted", "unpublished")
    return None if is_withdrawn else context.tag


def find_target(
    context: Context, event: Event, api: RepositoryApi, default_branch: str
) -> Target | NothingToDo:
    name = context.event_name
    if name in PULL_EVENTS and event.pull_request:
        return _pull_target(event.pull_request)
    if name == "workflow_run" and event.workflow_run:
        return _follow_run(event.workflow_run, api)
    if name == "merge_group" and event.merge_group:
        return Target(event.merge_group.head_sha, event.merge_group.base_sha)
    if name == "push" and context.ref.startswith("refs/heads/") and _is_commit(event.after):
        on_default = context.ref == f"refs/heads/{default_branch}" and _is_commit(event.before)
        return Target(event.after, event.before if on_default else None)
    return NothingToDo(f"This {name} event has no change to score.")


def _is_commit(commit: str) -> bool:
    """All zeros stand for a branch that is new or deleted."""
    return bool(commit.strip("0"))


def _pull_target(pull: PullRequest) -> Target | NothingToDo:
    if pull.state != "open":
        return NothingToDo("The pull request is closed.")
    return Target(pull.head.sha, pull.base.sha, pull)


def _follow_run(run: WorkflowRun, api: RepositoryApi) -> Target | NothingToDo:
    """The event's own list of pull requests is empty for forks."""
    source = run.head_repository and run.head_repository.full_name
    if run.event not in PULL_EVENTS or not source or not run.head_branch:
        return NothingToDo("The finished run was not for a pull request.")
    pull = find_pull(api, source, run.head_branch, run.head_sha)
    if pull is None:
        return NothingToDo("No open pull request is still at the finished run's commit.")
    return _pull_target(pull)
