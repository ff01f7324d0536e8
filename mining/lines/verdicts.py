"""Lets only a grammar say that an edit changes no code. A lexer alone is too easily misled."""

from collections import Counter
from collections.abc import Sequence
from time import thread_time

from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.lines.renames import may_be_a_rename
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.source import SourceFile

_SECONDS = 8.0  # of CPU time for one change; the files that are left count as changed
# What a formatter may add or drop: layout, brackets, separators, quotes and a literal's affixes.
_FORMATTING = bytes(range(33)) + b"()[]{},;.:'\"`\\|&+0bcefru"


def ask_the_grammars(edits: Sequence[FileEdit]) -> None:
    """Settles each edit's `tokens_differ`. Call it before any feature is read from the edits.

    Where the lexer saw no code and the grammar does not agree, the edited lines become code.
    """
    deadline = thread_time() + _SECONDS
    for edit in filter(_may_be_the_same, edits):
        from faultcast.syntax.structure.sameness import mean_the_same

        if thread_time() > deadline:
            edit.tokens_differ = True
        elif mean_the_same(edit.before, edit.after):
            edit.tokens_differ = False
            edit.before.drop_tree()
            edit.after.drop_tree()
        elif not edit.tokens_differ:
            edit.tokens_differ = True
            _count_as_code(edit)


def _may_be_the_same(edit: FileEdit) -> bool:
    """A quick look at the edited lines, which spares most real changes the comparison."""
    if not (edit.hunks and edit.patch.old_blob and edit.patch.blob):
        return False
    return (
        not edit.tokens_differ
        or _characters([hunk.old for hunk in edit.hunks])
        == _characters([hunk.new for hunk in edit.hunks])
        or may_be_a_rename(edit.hunks)
    )


def _characters(sides: Sequence[Lexed]) -> Counter[int]:
    """The characters of the code that no formatter adds or drops."""
    imports = [text for side in sides for _, text in side.imports if not text.startswith(b"#")]
    code = b" ".join([*(side.code for side in sides), *imports])  # a repeated #include may go
    return Counter(code.replace(b"final", b"").lower().translate(None, _FORMATTING))


def _count_as_code(edit: FileEdit) -> None:
    if not any(any(hunk.old.keys) or any(hunk.new.keys) for hunk in edit.hunks):
        edit.hunks = [
            hunk._replace(
                old=_as_code(edit.before, hunk.old_start, hunk.old),
                new=_as_code(edit.after, hunk.new_start, hunk.new),
            )
            for hunk in edit.hunks
        ]
    for hunk in edit.hunks:
        edit.removed += _code_lines(hunk.old_start, hunk.old)
        edit.written += _code_lines(hunk.new_start, hunk.new)


def _as_code(source: SourceFile, start: int, side: Lexed) -> Lexed:
    """What the lexer took for comments."""
    lines = source.lines[start : start + len(side.keys)]
    code = b"".join(line + b"\n" for line in lines)
    return side._replace(code=code, keys=[b"".join(line.split()) for line in lines])


def _code_lines(start: int, side: Lexed) -> list[CodeLine]:
    return [CodeLine(line, key) for line, key in enumerate(side.keys, start) if key]
