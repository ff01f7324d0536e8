"""Keeps exactly one comment of ours on a change."""

import re
from collections.abc import Callable, Iterable
from typing import Protocol

from msgspec import Struct

from faultcast.bot.review.progress import STATE_LINE, ReviewComment, read_state

MARKER = re.compile(r"^<!-- faultcast run=(\d{1,20}) -->", re.MULTILINE)
ROUNDS = 3


class Draft(Struct, frozen=True):
    content: ReviewComment
    run_id: int  # later runs have higher ones


class Comment(Struct, frozen=True):
    id: int
    author: str
    body: str

    @property
    def run_id(self) -> int:
        marker = MARKER.search(self.body)
        return int(marker[1]) if marker else 0

    @property
    def is_marked(self) -> bool:
        """Either of our two hidden lines is enough, since an edit may move or remove one."""
        return bool(MARKER.match(self.body) or STATE_LINE.search(self.body))


class Thread(Protocol):
    """A change's comments. No call is repeated after a failure."""

    def comments(self) -> Iterable[Comment]:
        """All comments on the change, oldest first."""

    def create(self, body: str) -> Comment: ...

    def edit(self, comment: Comment, body: str) -> bool:
        """False if the comment has been deleted."""

    def delete(self, comment: Comment) -> None:
        """A comment that is gone already is no failure."""


def keep_one_comment(
    thread: Thread, author: str, draft: Draft, is_current: Callable[[], bool]
) -> Comment | None:
    """Create or edit our comment. None if it is left as it is, or if there is nothing to say.

    It looks before it writes, so it is safe to call again after a lost reply. It also looks after
    creating a comment, because another run may have created one at the same moment.
    """
    created = None
    for _ in range(ROUNDS):
        is_wanted = is_current()
        ours = _our_comments(thread, author)
        if not ours:
            if created or not (is_wanted and draft.content.report.has_news):
                return created
            created = thread.create(_body(draft, ours))
            continue
        kept, *duplicates = ours
        writes = is_wanted and not _is_better(kept, draft)
        body = _body(draft, ours)
        if writes and kept.body.strip() != body.strip() and not thread.edit(kept, body):
            continue
        for duplicate in duplicates:
            thread.delete(duplicate)
        return kept if writes else None
    return created


def _our_comments(thread: Thread, author: str) -> list[Comment]:
    """The latest run's comes first. All runs agree on that order, so all keep the same comment."""
    ours = [
        comment
        for comment in thread.comments()
        if comment.is_marked and comment.author.casefold() == author.casefold()
    ]
    return sorted(ours, key=lambda comment: -comment.run_id)


def _is_better(comment: Comment, draft: Draft) -> bool:
    """Runs for one push come in any order, and the one with results of the tests knows more."""
    state = read_state(comment.body)
    if state and draft.content.describes_same_change(state):
        return state.verified and not draft.content.is_verified
    return comment.run_id > draft.run_id


def _body(draft: Draft, ours: list[Comment]) -> str:
    run_id = max([draft.run_id, *(comment.run_id for comment in ours)])
    text = draft.content.text_after([comment.body for comment in ours])
    return f"<!-- faultcast run={run_id} -->\n{text}"
