"""Keeps exactly one comment of ours on a change."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

MARKER = re.compile(r"<!-- faultcast run=(\d+) -->")


@dataclass(frozen=True)
class Draft:
    text: str
    run_id: int  # later runs have higher ones
    only_update: bool = False


@dataclass(frozen=True)
class Comment:
    id: int
    author: str
    body: str


class Thread(Protocol):
    """A change's comments. No call is repeated after a failure."""

    def comments(self) -> Iterable[Comment]:
        """All of them, oldest first."""

    def create(self, body: str) -> Comment: ...

    def edit(self, comment: Comment, body: str) -> None: ...

    def delete(self, comment: Comment) -> None:
        """One that is gone already is no failure."""


def keep_one_comment(
    thread: Thread, author: str, draft: Draft, is_current: Callable[[], bool]
) -> Comment | None:
    """Create or edit our comment, unless a newer run wrote it or the change has moved on.

    It looks before it writes, so it is safe to call again after a lost reply.
    """
    body = f"<!-- faultcast run={draft.run_id} -->\n{draft.text}"
    ours = [
        (comment, int(marker[1]))
        for comment in thread.comments()
        if (marker := MARKER.match(comment.body)) and comment.author.casefold() == author.casefold()
    ]
    if any(run_id > draft.run_id for _, run_id in ours) or not is_current():
        return None
    if not ours:
        return None if draft.only_update else thread.create(body)
    first, *duplicates = (comment for comment, _ in ours)
    if first.body.strip() != body.strip():
        thread.edit(first, body)
    for duplicate in duplicates:  # two runs may have created one each at the same moment
        thread.delete(duplicate)
    return first
