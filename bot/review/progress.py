"""Follows a review from push to push. All that it remembers is kept in the comment itself."""

import re
from collections.abc import Sequence

from msgspec import Struct
from pydantic import ValidationError

from faultcast.bot.report.render.comment import render_comment
from faultcast.bot.report.render.folding import Progress, check_key, fold_checks
from faultcast.bot.report.render.links import Links
from faultcast.bot.report.schema import Record, Report

MAX_FOLLOWED = 400  # with more checks, their keys would take up the comment's room
STATE_LINE = re.compile(r"^<!-- faultcast state (\{.*\}) -->\s*$", re.MULTILINE)
# The mark ends the line, where no text from the repository can stand.
BOX_LINE = re.compile(r"^\s*[-*+] \[([ xX])\] .*<!-- check=(\w+) -->\s*$", re.MULTILINE)


class CommentState(Record):
    """What a comment described. Checks are named by `check_key`."""

    base: str
    head: str
    checks: list[str] | None  # None if there were too many to follow
    new: tuple[str, ...] = ()
    settled: int = 0
    verified: bool = False  # whether the comment holds results of the tests


def read_state(body: str) -> CommentState | None:
    """The comment's hidden state, or None if it has none or an edit has damaged it."""
    line = STATE_LINE.search(body)
    try:
        return CommentState.model_validate_json(line[1]) if line else None
    except ValidationError:
        return None


def read_ticks(bodies: Sequence[str]) -> frozenset[str]:
    boxes = (box for body in bodies for box in BOX_LINE.findall(body))
    return frozenset(key for mark, key in boxes if mark != " ")


class ReviewComment(Struct, frozen=True):
    """A report, ready to be written as the successor of any earlier comment."""

    report: Report
    links: Links
    notes: Sequence[str] = ()

    def summary(self) -> str:
        """The whole report, for a job's summary or artifacts."""
        return render_comment(self.report, self.links, self.notes, full=True)

    def text_after(self, bodies: Sequence[str]) -> str:
        """`bodies` are our comments on the change as they are now, the latest run's first."""
        earlier = next(filter(None, map(read_state, bodies)), None)
        state = self._state_after(earlier)
        progress = Progress(read_ticks(bodies), frozenset(state.new), state.settled)
        text = render_comment(self.report, self.links, self.notes, progress=progress)
        return f"{text}\n<!-- faultcast state {state.model_dump_json(exclude_defaults=True)} -->\n"

    def describes_same_change(self, state: CommentState) -> bool:
        return (state.base, state.head) == (self.report.base, self.report.head)

    @property
    def is_verified(self) -> bool:
        return self.report.verification is not None

    def _state_after(self, earlier: CommentState | None) -> CommentState:
        report, checks = self.report, fold_checks(self.report)
        keys = [check_key(check) for check in checks.open]
        followed = keys if len(keys) <= MAX_FOLLOWED else None
        new: list[str] = []
        settled = 0
        if earlier and earlier.checks is not None and followed is not None:
            if earlier.head == report.head:  # another run for the same push
                new, settled = [key for key in keys if key in earlier.new], earlier.settled
            else:
                new = [key for key in keys if key not in earlier.checks]
                settled = len(set(earlier.checks) - {*keys, *map(check_key, checks.muted)})
        return CommentState(
            base=report.base,
            head=report.head,
            checks=followed,
            new=tuple(new),
            settled=settled,
            verified=self.is_verified,
        )
