"""A pull request's comments."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from github import GithubException, UnknownObjectException
from github.Issue import Issue
from github.IssueComment import IssueComment
from msgspec import Struct

from faultcast.bot.clients.github import is_rate_limit
from faultcast.bot.forges.github.api.repository import RepositoryApi, patiently
from faultcast.bot.review.one_comment import Comment, Draft, keep_one_comment


class IssueThread(Struct, frozen=True):
    issue: Issue

    def comments(self) -> Iterator[Comment]:
        return map(_plain, self.issue.get_comments())

    def create(self, body: str) -> Comment:
        return _plain(self.issue.create_comment(body))

    def edit(self, comment: Comment, body: str) -> bool:
        try:
            self.issue.get_comment(comment.id).edit(body)
        except UnknownObjectException:
            return False
        return True

    def delete(self, comment: Comment) -> None:
        with suppress(UnknownObjectException):
            self.issue.get_comment(comment.id).delete()


def _plain(comment: IssueComment) -> Comment:
    return Comment(comment.id, comment.user.login if comment.user else "", comment.body or "")


def own_login(api: RepositoryApi, installation_login: str) -> str:
    """The token's login. GitHub does not tell it to an installation such as GITHUB_TOKEN."""
    try:
        return patiently(lambda: api.client.get_user().login)
    except GithubException as error:
        if error.status >= 500 or is_rate_limit(error):
            raise
        return installation_login


def post_comment(
    api: RepositoryApi, number: int, author: str, draft: Draft, is_current: Callable[[], bool]
) -> Comment | None:
    thread = IssueThread(api.repository.get_issue(number))
    return patiently(lambda: keep_one_comment(thread, author, draft, is_current))
