"""A merge request's notes."""

import re
from collections.abc import Callable, Iterator

from gitlab import Gitlab, GitlabDeleteError, GitlabUpdateError
from gitlab.base import RESTObject
from gitlab.v4.objects import ProjectMergeRequestNoteManager
from msgspec import Struct

from faultcast.bot.clients.gitlab import with_retries
from faultcast.bot.review.one_comment import Comment, Draft, keep_one_comment


class NoteThread(Struct, frozen=True):
    notes: ProjectMergeRequestNoteManager

    def comments(self) -> Iterator[Comment]:
        return map(_plain, self.notes.list(iterator=True, order_by="created_at", sort="asc"))

    def create(self, body: str) -> Comment:
        return _plain(self.notes.create({"body": without_quick_actions(body)}))

    def edit(self, comment: Comment, body: str) -> bool:
        try:
            self.notes.update(comment.id, {"body": without_quick_actions(body)})
        except GitlabUpdateError as error:
            if error.response_code != 404:
                raise
            return False
        return True

    def delete(self, comment: Comment) -> None:
        try:
            self.notes.delete(comment.id)
        except GitlabDeleteError as error:
            if error.response_code != 404:
                raise


def _plain(note: RESTObject) -> Comment:
    return Comment(note.id, note.author["username"], note.body or "")


def without_quick_actions(markdown: str) -> str:
    """GitLab obeys a line that starts with a slash, and Markdown ignores a space before one."""
    return re.sub(r"^/", " /", markdown.replace("\r", ""), flags=re.MULTILINE)


def post_note(
    client: Gitlab,
    notes: ProjectMergeRequestNoteManager,
    draft: Draft,
    is_current: Callable[[], bool],
) -> Comment | None:
    with_retries(client.auth)
    author = client.user.username if client.user else ""
    return with_retries(lambda: keep_one_comment(NoteThread(notes), author, draft, is_current))
