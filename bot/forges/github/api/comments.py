"""Keeps exactly one comment of ours on a pull request."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from github import GithubException, UnknownObjectException
from github.IssueComment import IssueComment

from faultcast.bot.clients.github import is_rate_limit
from faultcast.bot.forges.github.api.repository import RepositoryApi, patiently

MARKER = re.compile(r"<!-- faultcast run=(\d+) -->")


@dataclass(frozen=True)
class Draft:
    text: str
    author: str
    run_id: int
    only_update: bool = False


def own_login(api: RepositoryApi, installation_login: str) -> str:
    """Whom the token speaks as. GitHub does not tell an installation such as GITHUB_TOKEN."""
    try:
        return patiently(lambda: api.client.get_user().login)
    except GithubException as error:
        if error.status >= 500 or is_rate_limit(error):
            raise
        return installation_login


def post_comment(
    api: RepositoryApi, number: int, draft: Draft, is_current: Callable[[], bool]
) -> IssueComment | None:
    """Create or edit our comment, unless a newer run wrote it or the pull request has moved on."""
    issue = api.repository.get_issue(number)
    body = f"<!-- faultcast run={draft.run_id} -->\n{draft.text}"

    def look_then_write() -> IssueComment | None:
        ours = [
            (comment, int(marker[1]))
            for comment in issue.get_comments()
            if (marker := MARKER.match(comment.body or ""))
            and comment.user is not None
            and comment.user.login.casefold() == draft.author.casefold()
        ]
        if any(run_id > draft.run_id for _, run_id in ours) or not is_current():
            return None
        if not ours:
            return None if draft.only_update else issue.create_comment(body)
        first, *duplicates = (comment for comment, _ in ours)
        if first.body != body:
            first.edit(body)
        for duplicate in duplicates:  # two runs may have created one each at the same moment
            with suppress(UnknownObjectException):
                duplicate.delete()
        return first

    return patiently(look_then_write)
