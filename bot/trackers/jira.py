"""Fetches a project's issues from Jira Data Center or Jira Cloud."""

import logging
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import requests
from msgspec import Struct
from pydantic import AliasPath, AwareDatetime, BaseModel, Field, ValidationError
from requests.adapters import HTTPAdapter, Retry

from faultcast.bot.settings.schema import JiraSettings
from faultcast.bot.trackers import store
from faultcast.mining.fixes.causes import named_causes
from faultcast.mining.fixes.reports import BugKinds, BugReports, Issue
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 60
_PAGE_SIZE = 1000  # a site may send fewer
_OVERLAP = 86_400  # pages come in key order, so an update during the last walk may have been missed
_RETRY = Retry(
    total=4, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
)
_SIGN_IN = "Check JIRA_TOKEN, and for Jira Cloud JIRA_EMAIL."
_CHECK_SETTINGS = "Check the setting tracker.jira."
CLOUD_GATEWAY = "https://api.atlassian.com/ex/jira"


class _IssueType(BaseModel):
    name: str


class _Node(BaseModel):
    """A part of a description in the Atlassian Document Format, which Jira Cloud sends."""

    type: str = ""
    text: str = ""
    attrs: dict[str, object] = {}
    content: list["_Node"] = []

    def __str__(self) -> str:
        own = self.text or str(self.attrs.get("url", " " if self.type == "hardBreak" else ""))
        return own + "".join(map(str, self.content)) + ("\n\n" if self.content else "")


class _Link(BaseModel):
    """A link between issues. An inward one reads like "is caused by SHOP-3"."""

    words: str = Field("", validation_alias=AliasPath("type", "inward"))
    key: str = Field("", validation_alias=AliasPath("inwardIssue", "key"))


class _Fields(BaseModel):
    issuetype: _IssueType
    created: AwareDatetime
    updated: AwareDatetime
    summary: str | None = None
    description: str | _Node | None = None
    issuelinks: list[_Link] | None = None

    def as_item(self) -> store.Item:
        links = (f"{link.words} {link.key}" for link in self.issuelinks or ())
        text = "\n\n".join([*links, self.summary or "", str(self.description or "")])
        return store.Item(
            time=int(self.created.timestamp()),
            updated=int(self.updated.timestamp()),  # a new link moves it too
            types=(self.issuetype.name,),
            causes=named_causes(text),
        )


class _Issue(BaseModel):
    key: str = Field(pattern=r"^\w+-\d+$")
    fields: _Fields


class _Page(BaseModel):
    issues: list[_Issue]
    total: int = 0
    next_page_token: str | None = Field(None, alias="nextPageToken")


class _Tenant(BaseModel):
    cloud_id: str = Field(alias="cloudId", pattern=r"^[\w-]+$")


class _Site:
    def __init__(self, url: str, session: requests.Session) -> None:
        self.url = self._api_root = url
        self._session = session
        self._is_cloud = False

    def search(self, jql: str) -> Iterator[_Issue]:
        query = {
            "jql": jql,
            "fields": ",".join(_Fields.model_fields),
            "maxResults": str(_PAGE_SIZE),
        }
        seen = 0
        while True:
            page = self._page(query)
            yield from page.issues
            seen += len(page.issues)
            if page.next_page_token:
                query["nextPageToken"] = page.next_page_token
            elif self._is_cloud or seen >= page.total:
                return
            elif page.issues:
                query["startAt"] = str(seen)
            else:
                raise self.failure(f"It sent {seen} of {page.total} issues. Try again later.")

    def try_gateway(self) -> bool:
        """Switch to Jira Cloud's gateway, which scoped tokens need. Returns whether it did."""
        if self._api_root != self.url or not self._session.auth:
            return False
        try:
            reply = self._get(f"{self.url}/_edge/tenant_info", {})
            tenant = _Tenant.model_validate_json(reply.content)
        except (requests.RequestException, ValueError):  # Data Center has no such page
            return False
        self._api_root, self._is_cloud = f"{CLOUD_GATEWAY}/{tenant.cloud_id}", True
        return True

    def failure(self, reason: str) -> FaultcastError:
        return FaultcastError(f"Cannot read the issues from Jira at {self.url}. {reason}")

    def _get(self, address: str, query: dict[str, str]) -> requests.Response:
        return self._session.get(
            address, params=query, timeout=_TIMEOUT_SECONDS, allow_redirects=False
        )

    def _page(self, query: dict[str, str]) -> _Page:
        path = "/rest/api/3/search/jql" if self._is_cloud else "/rest/api/2/search"
        try:
            response = self._get(self._api_root + path, query)
        except (requests.RequestException, ValueError) as error:
            # Only the kind of error is shown, since its text may quote the token.
            raise self.failure(
                f"It did not answer ({type(error).__name__}). Try again later, or pass an export "
                f"with --issues. {_CHECK_SETTINGS}"
            ) from None
        status = response.status_code
        if status == HTTPStatus.GONE and not self._is_cloud:  # Cloud has retired the older search
            self._is_cloud = True
            return self._page(query)
        if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise self.failure(f"It answered {status}. Try again later.")
        if status != HTTPStatus.OK:
            if self.try_gateway():
                return self._page(query)
            raise self.failure(f"It answered {status}. {_CHECK_SETTINGS} {_SIGN_IN}")
        try:
            return _Page.model_validate_json(response.content)
        except ValidationError:
            raise self.failure(
                f"Its answer was not a list of issues. {_CHECK_SETTINGS} {_SIGN_IN}"
            ) from None


class JiraIssues(Struct, frozen=True):
    url: str
    settings: JiraSettings
    environ: Mapping[str, str]
    cache: Path

    def read(self) -> BugReports:
        url, settings = self.url, self.settings
        types = BugKinds(settings.types)
        items: dict[str, store.Item] = {}
        with requests.Session() as session:
            session.mount(f"{urlsplit(url).scheme}://", HTTPAdapter(max_retries=_RETRY))
            _sign_in(session, url, self.environ)
            site = _Site(url, session)
            for project in settings.project:
                log.info("Reading the issues of %s from %s.", project, url)
                items |= _sync(site, project, store.listing_path(self.cache, url, project))
        reports = {
            key: Issue(types.is_bug(item.types), item.time, item.causes, item.updated)
            for key, item in items.items()
        }
        if not any(report.is_bug for report in reports.values()):
            found = sorted({name for item in items.values() for name in item.types})
            log.warning("No Jira issue is a bug. Set tracker.jira.types to some of %r.", found)
        return BugReports(reports)


def _sign_in(session: requests.Session, url: str, environ: Mapping[str, str]) -> None:
    token = environ.get("JIRA_TOKEN", "").strip()
    if not token:
        return
    # The action runs on its owner's settings. Anyone's clone may be mined from the command line.
    own_site = environ.get("JIRA_URL") or (url if environ.get("GITHUB_ACTIONS") == "true" else "")
    site = urlsplit(url)
    if urlsplit(own_site.strip().lower())[:2] != (site.scheme, site.netloc.lower()):
        raise FaultcastError(
            f"The settings name Jira at {url}, but JIRA_URL does not say that JIRA_TOKEN is "
            "for that site. Set JIRA_URL to it, or unset JIRA_TOKEN to read it anonymously."
        )
    if site.scheme != "https" and site.hostname not in ("localhost", "127.0.0.1"):
        raise FaultcastError("JIRA_TOKEN is only sent encrypted. Use https in tracker.jira.url.")
    if email := environ.get("JIRA_EMAIL", "").strip():
        session.auth = (email, token)
    else:
        session.headers["Authorization"] = f"Bearer {token}"
        session.auth = lambda request: request  # or a .netrc entry would replace the header


def _sync(site: _Site, project: str, path: Path) -> dict[str, store.Item]:
    stored = store.load(path)
    issues: list[_Issue] = []
    if stored.updated:
        # A bare number is milliseconds since the epoch, which leaves time zones out of it.
        since = max(stored.updated - _OVERLAP, 0) * 1000
        issues += site.search(f'project = "{project}" AND updated >= {since} ORDER BY key ASC')
    if not issues:
        stored = store.Listing()
        issues += site.search(f'project = "{project}" ORDER BY key ASC')
    if not issues and site.try_gateway():
        return _sync(site, project, path)
    if not issues:  # which is how Cloud answers an expired token
        raise site.failure(f"It shows no issue in {project}. {_CHECK_SETTINGS} {_SIGN_IN}")
    stored.items |= {issue.key: issue.fields.as_item() for issue in issues}
    stored.updated = max(int(issue.fields.updated.timestamp()) for issue in issues)
    store.save(path, stored)
    return stored.items
