"""The user's own list of fixes: commit ids, with `!id` to veto one."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from faultcast.mining.fixes.verdict import Basis, Verdict
from faultcast.mining.git.records import Change
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.userfiles import excerpt, read_text

log = logging.getLogger(__name__)

_SHORTEST_ID = 4
_MAX_SHOWN = 5  # unknown ids in a warning
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_ENTRY = re.compile(
    rf"[{_QUOTES}]?(!?)\s*(?:https?://\S+/commits?/)?([0-9a-f]{{{_SHORTEST_ID},64}})[{_QUOTES}]?"
    r"(?:\s*(?P<more>[,;])\s*|\s+|(?=#)|$)",
    re.IGNORECASE,
)


class FixList:
    """The commits that a user lists as fixes or vetoes. A veto wins over a listing."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        """`entries` are as `parse_line` returns them."""
        self.entries = tuple(dict.fromkeys(entries))
        self._by_start: defaultdict[str, list[str]] = defaultdict(list)
        for entry in self.entries:
            self._by_start[entry.lstrip("!")[:_SHORTEST_ID]].append(entry)

    def verdict(self, change: Change) -> Verdict | None:
        """The verdict that the list gives, or None if it does not name the change."""
        entries = [entry for entry, _ in self._matches(change)]
        if vetoes := [entry for entry in entries if entry.startswith("!")]:
            return Verdict(False, Basis.VETO, vetoes[0][1:])
        return Verdict(True, Basis.LIST, entries[0]) if entries else None

    def check(self, changes: Sequence[Change]) -> None:
        """Refuse an id that fits several commits, and warn of those that fit none.

        An unknown id is no error, since one list serves every `--until` and `--cut`.
        """
        commits: dict[str, set[str]] = {entry: set() for entry in self.entries}
        for change in changes:
            for entry, commit in self._matches(change):
                commits[entry].add(commit)
        for entry, found in commits.items():
            if len(found) > 1:
                first, second, *_ = sorted(found)
                raise FaultcastError(
                    f"{entry} in the list of fixes fits both {first} and {second}. "
                    "Write more of the id."
                )
        if unknown := [entry for entry, found in commits.items() if not found]:
            log.warning(
                "%d of the listed fixes match no commit in the mined history and are ignored: "
                "%s%s. They may be mistyped, later than its end, or on another branch.",
                len(unknown),
                ", ".join(unknown[:_MAX_SHOWN]),
                ", ..." if len(unknown) > _MAX_SHOWN else "",
            )

    def _matches(self, change: Change) -> Iterator[tuple[str, str]]:
        for commit in (change.commit, *(merged.commit for merged in change.merged)):
            for entry in self._by_start.get(commit[:_SHORTEST_ID], ()):
                if commit.startswith(entry.lstrip("!")):
                    yield entry, commit


def parse_line(line: str) -> list[str]:
    """The entries on one line. A note may follow, as in `git log --oneline`.

    Raises ValueError if the line is neither blank, a comment nor an id.
    """
    text = line.strip().lstrip("-*\u2022,; \t")
    entries, at = [], 0
    while match := _ENTRY.match(text, at):
        entries.append(match[1] + match[2].lower())
        at = match.end()
        # After a mere space, a word such as "added" or "2024" starts a note.
        if not match["more"] and not re.match(r"!|[0-9a-fA-F]{7,}\b", text[at:]):
            break
    if text and not entries and not text.startswith("#"):
        raise ValueError(
            f"{excerpt(text)} is not a commit id. Write {_SHORTEST_ID} to 64 hexadecimal digits, "
            "with ! in front to veto a fix"
        )
    return entries


def read_fix_list(path: Path) -> FixList:
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            entries += parse_line(line)
        except ValueError as error:
            raise FaultcastError(f"{path}, line {number}: {error}, or # for a comment.") from error
    if not entries:
        log.warning("%s lists no commits.", path)
    return FixList(entries)
