"""Fetches a repository's issues and merged pull requests from GitHub."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from github import Github, GithubException
from msgspec import Struct
from pydantic import AwareDatetime, BaseModel
from requests.utils import parse_header_links

from faultcast.bot.clients.github import API_ERRORS, describe, with_retries
from faultcast.bot.settings.schema import GitHubSettings
from faultcast.bot.trackers import store
from faultcast.bot.trackers.forge_issues import Update, bug_reports, sync
from faultcast.mining.fixes.causes import named_causes
from faultcast.mining.fixes.links import github_keys
from faultcast.mining.fixes.reports import BugReports
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

ISSUES_QUERY = """
query($owner: String!, $name: String!, $after: String) {
  repository(owner: $owner, name: $name) {
    issues(first: 100, after: $after, orderBy: {field: UPDATED_AT, direction: DESC}) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number
        title
        body
        created_at: createdAt
        updated_at: updatedAt
        type: issueType { name }
        labels(first: 100) { nodes { name } }
      }
    }
  }
}
"""


class _Named(BaseModel):
    name: str


class _IssueOrPull(BaseModel):
    """What we read of an issue or a pull request."""

    number: int
    created_at: AwareDatetime
    updated_at: AwareDatetime
    labels: list[_Named] = []
    type: _Named | None = None
    pull_request: dict[str, Any] | None = None  # set on pull requests in the list of issues
    title: str = ""
    body: str | None = None
    merged_at: AwareDatetime | None = None
    merge_commit_sha: str | None = None

    @property
    def causes(self) -> tuple[str, ...]:
        return named_causes(f"{self.title}\n\n{self.body or ''}")


class GitHubIssues(Struct, frozen=True):
    client: Github
    repository: str
    settings: GitHubSettings
    cache: Path

    def read(self) -> BugReports:
        repository, settings = self.repository, self.settings
        log.info("Reading the issues and pull requests of %s.", repository)
        try:
            issues = self._sync("issues", self._issues(), _issue)
            pulls = self._sync("pulls", self._listed("pulls", "closed"), partial(_pull, repository))
        except (*API_ERRORS, ValueError, RuntimeError) as error:
            cause = (
                describe(error) if isinstance(error, API_ERRORS) else "The answer was not a list."
            )
            raise FaultcastError(
                f"Cannot read the issues of {repository}. {cause} Try again later, check that "
                "GITHUB_TOKEN may read issues and pull requests (permissions `issues: read` and "
                "`pull-requests: read`), or set tracker.github.enabled to false."
            ) from None
        return bug_reports(
            repository, issues, pulls, "tracker.github", settings.labels, settings.types
        )

    def _sync(
        self,
        listing: str,
        entries: Iterator[_IssueOrPull],
        convert: Callable[[_IssueOrPull], store.Item | None],
    ) -> dict[str, store.Item]:
        source = self.client.requester.base_url, self.repository.lower(), listing
        updates = (
            Update(f"#{entry.number}", int(entry.updated_at.timestamp()), convert(entry))
            for entry in entries
        )
        try:
            return sync(store.listing_path(self.cache, *source), updates)
        except GithubException as error:
            if error.status != HTTPStatus.GONE:
                raise
            log.info("%s has its %s turned off.", self.repository, listing)
            return {}

    def _issues(self) -> Iterator[_IssueOrPull]:
        """List the issues through GraphQL if possible, because REST mixes pull requests in."""
        try:
            yield from self._queried_issues()
        except (GithubException, LookupError, TypeError):  # no token, or a server without types
            yield from self._listed("issues", "all")

    def _queried_issues(self) -> Iterator[_IssueOrPull]:
        owner, name = self.repository.split("/")
        variables = {"owner": owner, "name": name, "after": None}
        while True:
            _, reply = with_retries(
                partial(self.client.requester.graphql_query, ISSUES_QUERY, variables)
            )
            page = reply["data"]["repository"]["issues"]
            for node in page["nodes"]:
                yield _IssueOrPull.model_validate(node | {"labels": node["labels"]["nodes"]})
            if not page["pageInfo"]["hasNextPage"]:
                return
            variables["after"] = page["pageInfo"]["endCursor"]

    def _listed(self, listing: str, state: str) -> Iterator[_IssueOrPull]:
        path = f"/repos/{self.repository}/{listing}"
        first = query = {"state": state, "sort": "updated", "direction": "desc", "per_page": "100"}
        while True:
            headers, page = with_retries(
                partial(self.client.requester.requestJsonAndCheck, "GET", path, query)
            )
            if not isinstance(page, list):
                raise ValueError(path)
            yield from map(_IssueOrPull.model_validate, page)
            linked = parse_header_links(headers.get("link", ""))
            links = {link.get("rel"): link["url"] for link in linked}
            if "next" not in links or not page:
                return
            # Only the link's query is used, so the token stays with the host that it is for.
            query = first | dict(parse_qsl(urlsplit(links["next"]).query))


def _issue(entry: _IssueOrPull) -> store.Item | None:
    if entry.pull_request is not None:
        return None
    return store.Item(
        time=int(entry.created_at.timestamp()),
        updated=int(entry.updated_at.timestamp()),
        labels=tuple(label.name for label in entry.labels),
        types=(entry.type.name,) if entry.type else (),
        causes=entry.causes,
    )


def _pull(repository: str, entry: _IssueOrPull) -> store.Item | None:
    if not entry.merged_at:
        return None
    return store.Item(
        time=int(entry.merged_at.timestamp()),
        updated=int(entry.updated_at.timestamp()),
        labels=tuple(label.name for label in entry.labels),
        commit=entry.merge_commit_sha,
        closes=tuple(github_keys(entry.title, entry.body or "", repository)),
        causes=entry.causes,
    )
