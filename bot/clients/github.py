"""A GitHub client that sends each request once, and the rule for trying again."""

import time
from collections.abc import Callable
from typing import TypeVar

import requests
from github import Auth, Github, GithubException, RateLimitExceededException

from faultcast.mining.support.retries import retrying

T = TypeVar("T")

API_ERRORS = (GithubException, requests.RequestException)
API_VERSION = "2022-11-28"  # the next one drops `merge_commit_sha`, which the tracker reads
TIMEOUT_SECONDS = 30
ATTEMPTS = 4
RATE_LIMIT_WINDOW = 3_660  # an hour, and a minute for clocks that differ


def connect(api_url: str, token: str | None) -> Github:
    """Objects are lazy: `get_repo` and the like send nothing until they are used."""
    return Github(
        auth=Auth.Token(token) if token else None,
        base_url=api_url.rstrip("/"),
        timeout=TIMEOUT_SECONDS,
        api_version=API_VERSION,
        user_agent="faultcast",
        per_page=100,
        retry=None,  # PyGithub's own retries repeat a POST that may have succeeded
        seconds_between_requests=None,
        seconds_between_writes=None,
        lazy=True,
    )


def with_retries(call: Callable[[], T], longest_wait: float = RATE_LIMIT_WINDOW) -> T:
    """Repeat `call` after server errors, time-outs and rate limits, then raise its last error."""

    def patience(error: Exception, failures: int) -> float | None:
        wait = seconds_to_wait(error, failures) if isinstance(error, API_ERRORS) else None
        return wait if wait is None or wait <= longest_wait else None

    return retrying(call, ATTEMPTS, patience, describe)


def seconds_to_wait(error: Exception, attempt: int) -> float | None:
    """How long to wait before the next attempt, or None if trying again cannot help."""
    if not isinstance(error, GithubException) or error.status >= 500:
        return 2.0**attempt
    if not is_rate_limit(error):
        return None
    headers = error.headers or {}
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
        return max(float(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return 60 * 2.0**attempt


def is_rate_limit(error: GithubException) -> bool:
    headers = error.headers or {}
    limited = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return (
        isinstance(error, RateLimitExceededException)
        or error.status == 429
        or (error.status == 403 and limited)
    )


def is_forbidden(error: Exception) -> bool:
    """The token lacks a permission. A 403 may also be a rate limit."""
    return isinstance(error, GithubException) and error.status == 403 and not is_rate_limit(error)


def describe(error: Exception) -> str:
    """One sentence without the request's address, which may be signed."""
    if not isinstance(error, GithubException):
        return f"GitHub did not answer ({type(error).__name__})."
    if is_rate_limit(error):
        return "GitHub's rate limit was reached."
    message = error.data.get("message") if isinstance(error.data, dict) else None
    return f"GitHub answered {error.status}" + (f" ({message})." if message else ".")
