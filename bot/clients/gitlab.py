"""A GitLab client, and the rule for trying again. python-gitlab itself waits out rate limits."""

from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from gitlab import Gitlab, GitlabError

from faultcast.mining.support.retries import retrying

T = TypeVar("T")

API_ERRORS = (GitlabError, requests.RequestException)
TIMEOUT_SECONDS = 30
ATTEMPTS = 4


class _Session(requests.Session):
    def rebuild_auth(
        self, prepared_request: requests.PreparedRequest, response: requests.Response
    ) -> None:
        """Downloads are redirected to storage, and `requests` drops only `Authorization`."""
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]
        if urlsplit(response.url)[:2] != urlsplit(prepared_request.url or "")[:2]:
            for header in ("PRIVATE-TOKEN", "JOB-TOKEN"):
                prepared_request.headers.pop(header, None)


def connect(environ: Mapping[str, str]) -> Gitlab:
    """To the pipeline's own server, with GITLAB_TOKEN or else the job's token."""
    api_url = environ.get("CI_API_V4_URL", "")
    server = api_url.removesuffix("/api/v4") or environ.get("CI_SERVER_URL")
    token = environ.get("GITLAB_TOKEN", "").strip()
    session = _Session()
    certificate, key = (environ.get(f"CI_SERVER_TLS_{part}_FILE") for part in ("CERT", "KEY"))
    if certificate and key:  # the runner's own, for a server that asks clients for one
        session.cert = certificate, key
    return Gitlab(
        server or "https://gitlab.com",
        private_token=token or None,
        job_token=None if token else environ.get("CI_JOB_TOKEN"),
        session=session,
        timeout=TIMEOUT_SECONDS,
        user_agent="faultcast",
        per_page=100,
        keep_base_url=True,  # behind a proxy, links to the next page may name another host
    )


def with_retries(call: Callable[[], T]) -> T:
    """Repeat `call` after server errors and time-outs, then raise its last error."""

    def patience(error: Exception, failures: int) -> float | None:
        is_passing = isinstance(error, requests.RequestException) or status_of(error) >= 500
        return 2.0**failures if is_passing else None

    return retrying(call, ATTEMPTS, patience, describe)


def status_of(error: Exception) -> int:
    return (error.response_code or 0) if isinstance(error, GitlabError) else 0


def is_refused(error: Exception) -> bool:
    """GitLab answers 404 for what a token may not see."""
    return status_of(error) in (401, 403, 404)


def describe(error: Exception) -> str:
    """One sentence without the request's address, which may be signed."""
    if status := status_of(error):
        return f"GitLab answered {status}."
    return f"GitLab gave no usable answer ({type(error).__name__})."
