"""Hands a change that was read from git to the comparison of its source text."""

from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.lines.renames import has_only_other_names
from faultcast.syntax.differences.comparing import compare
from faultcast.syntax.differences.records import Comparison
from faultcast.syntax.structure.sameness import mean_the_same

_MAX_COMPARED = 40  # files whose syntax trees are asked whether anything changed
_NOT_WORDS = bytes(c for c in range(128) if not chr(c).isalnum())


def compare_change(traced: TracedChange) -> Comparison:
    edits = [edit for edit in traced.edits if edit.is_read]
    for edit in list(filter(_is_in_doubt, edits))[:_MAX_COMPARED]:
        if (is_same := mean_the_same(edit.before, edit.after)) is not None:
            edit.tokens_differ = not is_same
    return compare([edit.as_diff() for edit in edits])


def _is_in_doubt(edit: FileEdit) -> bool:
    if not (edit.hunks and edit.patch.old_blob and edit.patch.blob):
        return False
    old = [key for hunk in edit.hunks for key in hunk.old.keys if key]
    new = [key for hunk in edit.hunks for key in hunk.new.keys if key]
    if edit.changes_code:
        one, other = (
            b"".join(keys).translate(None, _NOT_WORDS).replace(b"final", b"") for keys in (old, new)
        )
        return one == other or (
            len(edit.written) > 1 and all(map(has_only_other_names, edit.hunks))
        )
    # An escape may end a Java comment, and JSX's text may look like one.
    return (
        edit.tokens_differ
        or old != new
        or b"\\u" in edit.patch.body
        or edit.language.may_be_minified
    )
