"""Where in the new file a finding is shown."""

from bisect import bisect_left

from faultcast.mining.lines.edits import FileEdit
from faultcast.syntax.differences.findings import Finding

MAX_SPAN = 15
_GAP = 4  # lines between two edits that a reader takes in at once


def line_now(edit: FileEdit, old_line: int) -> int:
    """Where a line of the old file is, or was. Both count from 1."""
    shift = 0
    for hunk in edit.hunks:
        if old_line <= hunk.old_start:
            break
        if old_line <= hunk.old_start + len(hunk.old.keys):
            into = min(old_line - hunk.old_start, max(1, len(hunk.new.keys)))
            return max(1, min(hunk.new_start + into, len(edit.marks)))
        shift = hunk.new_start + len(hunk.new.keys) - hunk.old_start - len(hunk.old.keys)
    return max(1, min(old_line + shift, len(edit.marks)))


def line_of(edit: FileEdit, finding: Finding) -> int:
    if finding.new:
        written = set(edit.written_lines)
        lines = range(finding.new.start, finding.new.end + 1)
        return next((line for line in lines if line in written), finding.new.start)
    return line_now(edit, finding.old.start) if finding.old else 1


def span_around(changed: list[int], line: int, first: int, last: int) -> tuple[int, int]:
    """The run of `changed` lines (rising) that holds `line`, between `first` and `last`."""
    start = end = line
    at = bisect_left(changed, line)
    for later in changed[at:]:
        if later - end > _GAP or later - start >= MAX_SPAN or later > last:
            break
        end = later
    for earlier in reversed(changed[:at]):
        if start - earlier > _GAP or end - earlier >= MAX_SPAN or earlier < first:
            break
        start = earlier
    return start, end
