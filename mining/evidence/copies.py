"""The same edit, made in some copies of the code and not in another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.differences.findings import Finding, Kind
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.quoting import quote, quoted

_MIN_LENGTH = 14  # of a line that is a copy, and not the same by chance
_MAX_LEFT = 3  # with more, the line is an idiom
_LINES_ABOVE = 6  # a copy, in which the same edit may have been made
_MIN_SHARED = 3 * _MIN_LENGTH  # characters of the lines around two copies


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
    for (old, new), places in _by_lines(made).items():
        first = places[0]
        path = first.edit.patch.path
        if len(places) > 1:
            files = {
                name: text.split(b"\n") for name, text in neighbours(path).items() if old in text
            }
            left = list(_copies({**files, **changed}, old, new))
        elif first.finding.old and first.finding.new:
            copies = _copies({path: changed[path]}, old, new)
            left = [(path, line) for _, line in copies if _is_clone(first, line)]
        else:
            continue
        if 0 < len(left) <= _MAX_LEFT:
            other, line = left[0]
            file = "" if other == path else f"{quote(other.rpartition('/')[2])} "
            times = f" in {len(places)} places" if len(places) > 1 else ""
            text = f"{_what(first.finding)}{times}, but not in the copy at {file}line {line}."
            finding = Finding(
                Kind.COPY_MISSED, text, first.finding.old, first.finding.new, len(places)
            )
            yield first, finding


def _by_lines(made: Sequence[Made]) -> dict[tuple[bytes, bytes], list[Made]]:
    """The edits, grouped by their line before and after."""
    groups: defaultdict[tuple[bytes, bytes], list[Made]] = defaultdict(list)
    for place in made:
        old, now = _old_line(place), place.finding.new
        if len(old) >= _MIN_LENGTH:
            new = place.edit.after.lines[now.start - 1].strip() if now else b""
            groups[old, new].append(place)
    return groups


def _what(finding: Finding) -> str:
    if finding.old and finding.new:
        return finding.text.rstrip(".")
    if finding.new:
        return f"{quoted(finding.new)} is new"
    return f"{quoted(finding.old)} is gone" if finding.old else ""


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
                above = map(bytes.strip, lines[max(0, at - _LINES_ABOVE) : at + 1])
                if not new or new not in above:
                    yield path, at + 1


def _is_clone(made: Made, line: int) -> bool:
    """One edit speaks for a copy only if the lines around them are alike too."""
    assert made.finding.new
    lines, edited = made.edit.after.lines, made.finding.new.start

    def around(number: int) -> list[bytes]:
        above, below = lines[max(0, number - 3) : number - 1], lines[number : number + 2]
        return [text.strip() for text in above + below]

    same = [one for one, other in zip(around(edited), around(line), strict=False) if one == other]
    return sum(map(len, same)) >= _MIN_SHARED
