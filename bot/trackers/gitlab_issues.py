"""Fetches a project's issues and merged merge requests from GitLab."""

import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from gitlab import Gitlab
from msgspec import Struct
from pydantic import AwareDatetime, BaseModel

from faultcast.bot.clients.gitlab import API_ERRORS, describe
from faultcast.bot.settings.schema import GitLabSettings
from faultcast.bot.trackers import store
from faultcast.bot.trackers.forge_issues import Update, bug_reports, sync
from faultcast.mining.fixes.causes import named_causes
from faultcast.mining.fixes.reports import BugReports
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

# The groups are a link's project, or a reference's, and the number.
_ISSUE = r"(?:https?://(\S+?)/(?:-/)?(?:issues|work_items)/|(?<![\w/.&-])([\w./-]*)#)(\d+)\b"
# GitLab's default closing pattern: one keyword closes a whole list.
_CLOSED_ISSUES = re.compile(
    r"\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):? +"
    rf"(?:(?:issues? +)?{_ISSUE}(?: *,? +and +| *,? *))+",
    re.IGNORECASE,
)


class _Project(BaseModel):
    issues_enabled: bool = True
    merge_requests_enabled: bool = True


class _IssueOrMerge(BaseModel):
    """What we read of an issue or a merge request."""

    iid: int
    created_at: AwareDatetime
    updated_at: AwareDatetime
    labels: tuple[str, ...] = ()
    title: str = ""
    description: str | None = None
    merged_at: AwareDatetime | None = None  # unknown for some that are old or imported
    merge_commit_sha: str | None = None
    squash_commit_sha: str | None = None
    sha: str | None = None

    @property
    def causes(self) -> tuple[str, ...]:
        return named_causes(f"{self.title}\n\n{self.description or ''}")


class GitLabIssues(Struct, frozen=True):
    client: Gitlab
    project: str
    settings: GitLabSettings
    cache: Path

    def read(self) -> BugReports:
        log.info("Reading the issues and merge requests of %s.", self.project)
        try:
            has = _Project.model_validate(
                self.client.http_get(self._path, retry_transient_errors=True)
            )
            issues = self._sync("issues", "all", _issue) if has.issues_enabled else {}
            merged = (
                self._sync("merge_requests", "merged", self._merge_request)
                if has.merge_requests_enabled
                else {}
            )
        except (*API_ERRORS, ValueError, LookupError) as error:
            raise FaultcastError(
                f"Cannot read the issues of {self.project}. {describe(error)} Try again later, "
                "check that GITLAB_TOKEN has the read_api or api scope and the Reporter role, "
                "or set tracker.gitlab.enabled to false."
            ) from None
        return bug_reports(self.project, issues, merged, "tracker.gitlab", self.settings.labels)

    @property
    def _path(self) -> str:
        return f"/projects/{quote(self.project, safe='')}"

    def _sync(
        self, listing: str, state: str, convert: Callable[[_IssueOrMerge], Update]
    ) -> dict[str, store.Item]:
        query = {"state": state, "order_by": "updated_at", "sort": "desc", "per_page": 100}
        entries = self.client.http_list(
            f"{self._path}/{listing}", query, iterator=True, retry_transient_errors=True
        )
        path = store.listing_path(self.cache, self.client.url, self.project.lower(), listing)
        return sync(path, (convert(_IssueOrMerge.model_validate(entry)) for entry in entries))

    def _merge_request(self, entry: _IssueOrMerge) -> Update:
        closed = (found[0] for found in _CLOSED_ISSUES.finditer(entry.description or ""))
        item = store.Item(
            time=int((entry.merged_at or entry.updated_at).timestamp()),
            updated=int(entry.updated_at.timestamp()),
            labels=entry.labels,
            # A fast-forward makes no merge commit, and without a squash no commit at all.
            commit=entry.merge_commit_sha or entry.squash_commit_sha or entry.sha,
            closes=tuple(dict.fromkeys(self._own_issues(" ".join([entry.title, *closed])))),
            causes=entry.causes,
        )
        return Update(f"!{entry.iid}", item.updated, item)

    def _own_issues(self, text: str) -> Iterator[str]:
        """The keys of this project's issues that the text names."""
        ours = self.project.lower()
        for link, named, number in re.findall(_ISSUE, text.lower()):
            if link.endswith(f"/{ours}") if link else named in ("", ours, ours.rpartition("/")[2]):
                yield f"#{number}"


def _issue(entry: _IssueOrMerge) -> Update:
    item = store.Item(
        time=int(entry.created_at.timestamp()),
        updated=int(entry.updated_at.timestamp()),
        labels=entry.labels,
        causes=entry.causes,
    )
    return Update(f"#{entry.iid}", item.updated, item)
