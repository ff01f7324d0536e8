"""Hands a change that was read from git to the comparison of its source text."""

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.verdicts import ask_the_grammars
from faultcast.syntax.differences.comparing import compare
from faultcast.syntax.differences.records import Comparison
from faultcast.syntax.languages.parsing import ParsingBudget


def compare_change(traced: TracedChange) -> Comparison:
    edits = [edit for edit in traced.edits if edit.is_read]
    budget = ParsingBudget()
    for edit in edits:
        edit.before.budget = edit.after.budget = budget
    ask_the_grammars(edits)
    return compare([edit.as_diff() for edit in edits])
