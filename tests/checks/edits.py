"""Compares two versions of some files without a repository."""

from difflib import SequenceMatcher

from faultcast.mining.checks.comparing import compare_edits
from faultcast.mining.git.patch_parser import Hunk, Patch
from faultcast.mining.languages.registry import language_of
from faultcast.mining.lines.edits import lex_edit, recover_marks
from faultcast.mining.lines.tracing import Tracing, trace_lines


class Texts:
    """Stands for git's blobs: a text is its own id."""

    def read(self, blob):
        return blob.encode()


def edit_of(path, before, after):
    old, new = ((text or "").encode().splitlines(keepends=True) for text in (before, after))
    hunks = [
        Hunk(a, b - a, c, d - c, b"".join(old[a:b]), b"".join(new[c:d]))
        for action, a, b, c, d in SequenceMatcher(None, old, new, False).get_opcodes()
        if action != "equal"
    ]
    marks = recover_marks(language_of(path).lexer.lex(b"".join(old)))
    return lex_edit(Texts(), Patch(path, path, before, after, b""), hunks, marks)


def findings(files):
    """`files` maps each path to its two texts, with None for a file that is not there."""
    edits = [edit_of(path, *texts) for path, texts in files.items()]
    trace_lines(edits, 0, Tracing.SEE_THROUGH)
    return [
        (finding.kind.value, finding.text)
        for comparisons in compare_edits(edits, edits)
        for comparison in comparisons
        for finding in comparison.findings
    ]
