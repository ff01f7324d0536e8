"""Fetches a repository's issues and merged pull requests from GitHub."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from github import Github, GithubException
from pydantic import AwareDatetime, BaseModel
from requests.utils import parse_header_links

from faultcast.bot.clients.github import API_ERRORS, describe, with_retries
from faultcast.bot.settings.schema import SETTINGS_PATH, GitHubSettings
from faultcast.bot.trackers import store
from faultcast.mining.fixes.links import github_keys
from faultcast.mining.fixes.reports import BugKinds, BugReports, Issue, MergedPull, either_says_bug
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

_OVERLAP = 600  # seconds fetched again, since an update can reach the list late


class _Named(BaseModel):
    name: str


class _Entry(BaseModel):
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


@dataclass(frozen=True)
class GitHubIssues:
    client: Github
    repository: str
    settings: GitHubSettings
    cache: Path

    def read(self) -> BugReports:
        repository, settings = self.repository, self.settings
        log.info("Reading the issues and pull requests of %s.", repository)
        sync = partial(_sync, self.client, repository, self.cache)
        try:
            issues = sync("issues", "all", _issue)
            pulls = sync("pulls", "closed", partial(_pull, repository))
        except (*API_ERRORS, ValueError, RuntimeError) as error:
            cause = (
                describe(error) if isinstance(error, API_ERRORS) else "The answer was not a list."
            )
            raise FaultcastError(
                f"Cannot read the issues of {repository}. {cause} Try again later, check that "
                "GITHUB_TOKEN may read issues and pull requests (permissions `issues: read` and "
                f"`pull-requests: read`), or set tracker.github.enabled to false "
                f"in {SETTINGS_PATH}."
            ) from None

        labels, types = BugKinds(settings.labels), BugKinds(settings.types)
        reports = {
            key: Issue(either_says_bug(labels.is_bug(it.labels), types.is_bug(it.types)), it.time)
            for key, it in issues.items()
        }
        merged = tuple(
            MergedPull(key, it.commit, it.time, labels.is_bug(it.labels), it.closes)
            for key, it in sorted(pulls.items())
        )
        if not any(it.is_bug for it in reports.values()) and not any(it.is_bug for it in merged):
            log.log(
                logging.WARNING if settings.labels or settings.types else logging.INFO,
                "Nothing in %s is marked as a bug, so messages decide. See tracker.github.labels.",
                repository,
            )
        return BugReports(reports, merged, repository)


def _issue(entry: _Entry) -> store.Item | None:
    if entry.pull_request is not None:
        return None
    return store.Item(
        time=int(entry.created_at.timestamp()),
        labels=tuple(label.name for label in entry.labels),
        types=(entry.type.name,) if entry.type else (),
    )


def _pull(repository: str, entry: _Entry) -> store.Item | None:
    if not entry.merged_at:
        return None
    return store.Item(
        time=int(entry.merged_at.timestamp()),
        labels=tuple(label.name for label in entry.labels),
        commit=entry.merge_commit_sha,
        closes=tuple(github_keys(entry.title, entry.body or "", repository)),
    )


def _sync(
    client: Github,
    repository: str,
    cache: Path,
    listing: str,
    state: str,
    convert: Callable[[_Entry], store.Item | None],
) -> dict[str, store.Item]:
    """Newest update first: an edit during the walk then repeats an entry and never hides one."""
    path = store.listing_path(cache, client.requester.base_url, repository.lower(), listing)
    stored = store.load(path)
    oldest = (stored.updated or 0) - _OVERLAP
    try:
        for entry in _entries(client, f"/repos/{repository}/{listing}", state):
            updated = int(entry.updated_at.timestamp())
            if updated < oldest:
                break
            stored.updated = max(stored.updated or 0, updated)
            if item := convert(entry):
                stored.items[f"#{entry.number}"] = item
    except GithubException as error:
        if error.status != HTTPStatus.GONE:
            raise
        log.info("%s has its %s turned off.", repository, listing)
        return {}
    store.save(path, stored)
    return stored.items


def _entries(client: Github, path: str, state: str) -> Iterator[_Entry]:
    first = query = {"state": state, "sort": "updated", "direction": "desc", "per_page": "100"}
    while True:
        headers, page = with_retries(
            partial(client.requester.requestJsonAndCheck, "GET", path, query)
        )
        if not isinstance(page, list):
            raise ValueError(path)
        yield from map(_Entry.model_validate, page)
        links = {
            link.get("rel"): link["url"] for link in parse_header_links(headers.get("link", ""))
        }
        if "next" not in links or not page:
            return
        # Only the link's query is used, so the token stays with the host that it is for.
        query = first | dict(parse_qsl(urlsplit(links["next"]).query))
