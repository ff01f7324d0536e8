"""Hands a change that was read from git to the comparison of its source text."""

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.verdicts import ask_the_grammars
from faultcast.syntax.differences.comparing import compare
from faultcast.syntax.differences.records import Comparison


def compare_change(traced: TracedChange) -> Comparison:
    edits = [edit for edit in traced.edits if edit.is_read]
    ask_the_grammars(edits)
    return compare([edit.as_diff() for edit in edits])
