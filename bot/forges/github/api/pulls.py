"""Pull requests, as events and the API describe them."""

from typing import Annotated
from urllib.parse import quote

from github import GithubException
from pydantic import StringConstraints

from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.report.schema import Record

CommitId = Annotated[str, StringConstraints(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})$")]


class RepositoryRef(Record):
    id: int | None = None
    full_name: str | None = None
    default_branch: str | None = None


class Branch(Record):
    ref: str = ""
    sha: CommitId
    repo: RepositoryRef | None = None  # None once a fork is deleted


class Label(Record):
    name: str


class PullRequest(Record):
    """The title and description are left out, so that they cannot reach any output."""

    number: int
    state: str = "open"
    base: Branch
    head: Branch
    labels: tuple[Label, ...] = ()

    @property
    def is_from_fork(self) -> bool:
        source, target = self.head.repo, self.base.repo
        return not (source and target and source.full_name == target.full_name)

    def has_label(self, name: str) -> bool:
        return any(label.name.casefold() == name.casefold() for label in self.labels)


def read_pull(api: RepositoryApi, number: int) -> PullRequest:
    return PullRequest.model_validate(api.get(f"/pulls/{number}"))


def find_pull(api: RepositoryApi, source: str, branch: str, commit: str) -> PullRequest | None:
    """The newest open pull request from `branch` of the repository `source`, if at `commit`."""
    query = {"state": "open", "head": f"{source.split('/')[0]}:{branch}", "per_page": "100"}
    for pull in map(PullRequest.model_validate, api.get("/pulls", query)):
        if pull.head.sha == commit and pull.head.repo and pull.head.repo.full_name == source:
            return pull
    return None


def add_label(api: RepositoryApi, pull: PullRequest, name: str) -> None:
    api.send("POST", f"/issues/{pull.number}/labels", {"labels": [name]})


def keep_other_labels(api: RepositoryApi, pull: PullRequest, name: str) -> None:
    others = [label.name for label in pull.labels if label.name.casefold() != name.casefold()]
    api.send("PUT", f"/issues/{pull.number}/labels", {"labels": others})


def remove_label(api: RepositoryApi, pull: PullRequest, name: str) -> None:
    try:
        api.send("DELETE", f"/issues/{pull.number}/labels/{quote(name, safe='')}")
    except GithubException as error:
        if error.status != 404:  # gone already, or the first reply was lost
            raise
