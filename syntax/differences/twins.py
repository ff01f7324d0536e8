"""Finds the one other place in a file that still has the whole condition which an edit rewrites.

That place may be right as it is, so this is only a fact beside the check. Where the lines around
are copies too, `mining/usage/copies.py` makes a check of its own.
"""

import re

from faultcast.syntax.differences.findings import Finding
from faultcast.syntax.differences.records import Description, Kind, described
from faultcast.syntax.structure.expressions import AND, OR
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.quoting import Part

_LENGTHS = range(16, 200)  # shorter code recurs by chance, and longer code is slow to look for
_OF_CONDITIONS = (Kind.CONDITION_CHANGED, Kind.BOUND_CHANGED)


def twin_of(finding: Finding, file: FileDiff) -> Description | None:
    """Only a condition of several tests counts. A single test is mostly right elsewhere."""
    old, new = finding.old, finding.new
    if not (old and new and old.condition and finding.kind in _OF_CONDITIONS):
        return None
    condition = Part.whole(old).within(old.condition)
    words = condition.words
    if (AND | OR).isdisjoint(words) or len(b"".join(words)) not in _LENGTHS:
        return None
    if len(old.words) == len(new.words) and finding.kind is not Kind.BOUND_CHANGED:
        return None  # one name took the place of another, which is seldom meant for other places
    if file.squeeze(b"".join(words)) not in file.squeezed[True]:
        return None
    text = file.after.text
    pattern = rb"(?m)^[ \t}]*(?:else )?%b[ (]*%b[ )]*[{:]?[ \t\r]*$" % (
        re.escape(old.words[0]),
        rb"\s*".join(map(re.escape, words)),
    )
    lines = [text.count(b"\n", 0, found.start()) + 1 for found in re.finditer(pattern, text)]
    if len(lines) != 1 or lines[0] in file.changed_lines[True]:
        return None
    place = described("line", lines[0])
    if function := function_at(file.after, lines[0]):
        place = described("place in function", place, function.name)
    return described("old condition stays", place)
