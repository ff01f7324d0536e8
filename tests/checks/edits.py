"""Compares two versions of some files without a repository."""

from benchmarks.fuzz_languages import edit_of
from faultcast.bot.report.sentences.wording import check_text
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.mining.lines.verdicts import ask_the_grammars
from faultcast.syntax.differences.comparing import compare


def differences(files):
    """`files` maps each path to its two texts, with "" for a file that is not there."""
    edits = [edit_of(path, old.encode(), new.encode()) for path, (old, new) in files.items()]
    trace_lines(edits, 0, Tracing.SEE_THROUGH)
    ask_the_grammars(edits)
    return compare([edit.as_diff() for edit in edits]).differences


def findings(files):
    """The kind and the text of each check."""
    checks = (each for each in differences(files) if not each.harmless)
    return [
        (check.kind.value, check_text(check.description, None, check.facts)) for check in checks
    ]
