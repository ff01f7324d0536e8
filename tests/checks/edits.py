"""Compares two versions of some files without a repository."""

from benchmarks.fuzz_languages import edit_of
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.syntax.differences.comparing import compare_edits


def findings(files):
    """`files` maps each path to its two texts, with "" for a file that is not there."""
    edits = [edit_of(path, old.encode(), new.encode()) for path, (old, new) in files.items()]
    trace_lines(edits, 0, Tracing.SEE_THROUGH)
    diffs = [edit.as_diff() for edit in edits]
    return [
        (finding.kind.value, finding.text)
        for comparisons in compare_edits(diffs, diffs)
        for comparison in comparisons
        for finding in comparison.findings
    ]
