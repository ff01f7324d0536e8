"""The same edit, made in some copies of the code and not in another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from faultcast.mining.checks.findings import Finding, Kind
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.syntax.alignment import Alignment
from faultcast.mining.syntax.quoting import quote, quoted

_MIN_LENGTH = 14  # of a line that is a copy, and not the same by chance
_MAX_LEFT = 3  # with more, the line is an idiom


class Made(NamedTuple):
    edit: FileEdit
    alignment: Alignment
    finding: Finding


def missed_copies(
    made: Sequence[Made],
    changed: Mapping[str, list[bytes]],
    neighbours: Callable[[str], Mapping[str, bytes]],
) -> Iterator[tuple[Made, Finding]]:
    """`changed` holds the lines of the changed files, as the change leaves them.

    Each finding comes with one of the places where the edit was made.
    """
    groups: defaultdict[tuple[bytes, bytes], list[Made]] = defaultdict(list)
    for each in made:
        old, now = _old_line(each), each.finding.new
        if len(old) >= _MIN_LENGTH:
            groups[old, each.edit.after.lines[now.start - 1].strip() if now else b""].append(each)
    for (old, new), places in groups.items():
        first, path = places[0], places[0].edit.patch.path
        if len(places) > 1:
            files = {
                name: text.split(b"\n") for name, text in neighbours(path).items() if old in text
            }
            left = list(_copies({**files, **changed}, old, new))
        elif first.finding.old and first.finding.new:
            left = [
                it for it in _copies({path: changed[path]}, old, new) if _is_clone(first, it[1])
            ]
        else:
            continue
        if 0 < len(left) <= _MAX_LEFT:
            other, line = left[0]
            where = (
                f"line {line}"
                if other == path
                else f"{quote(other.rpartition('/')[2])} line {line}"
            )
            times = f" in {len(places)} places" if len(places) > 1 else ""
            text = f"{_what(first.finding)}{times}, but not in the copy at {where}."
            finding = Finding(
                Kind.COPY_MISSED, text, first.finding.old, first.finding.new, len(places)
            )
            yield first, finding


def _what(finding: Finding) -> str:
    if finding.old and finding.new:
        return finding.text.rstrip(".")
    return (
        f"{quoted(finding.new)} is new"
        if finding.new
        else f"{quoted(finding.old)} is gone"
        if finding.old
        else ""
    )


def _old_line(made: Made) -> bytes:
    """The line that marks a copy: the one that changed, or that which follows new code."""
    old, new = made.finding.old, made.finding.new
    if old is None and new is not None:
        later = made.alignment.new[made.alignment.new.index(new) :]
        old = next(filter(None, map(made.alignment.partner.get, later)), None)
    return made.edit.before.lines[old.start - 1].strip() if old else b""


def _copies(files: Mapping[str, list[bytes]], old: bytes, new: bytes) -> Iterator[tuple[str, int]]:
    for path, lines in files.items():
        for at, line in enumerate(lines):
            if old in line and line.strip() == old:
                above = map(bytes.strip, lines[max(0, at - 6) : at + 1])
                if not new or new not in above:
                    yield path, at + 1


def _is_clone(made: Made, line: int) -> bool:
    """One edit speaks for a copy only if the lines around them are alike too."""
    assert made.finding.new
    lines, own = made.edit.after.lines, made.finding.new.start

    def around(number: int) -> list[bytes]:
        return [
            it.strip()
            for it in (*lines[max(0, number - 3) : number - 1], *lines[number : number + 2])
        ]

    same = [one for one, other in zip(around(own), around(line), strict=False) if one == other]
    return sum(map(len, same)) >= 3 * _MIN_LENGTH
