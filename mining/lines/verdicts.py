"""Lets only a grammar say that an edit changes no code. A lexer alone is too easily misled."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from time import thread_time

from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.lines.renames import may_be_a_rename
from faultcast.mining.support.forking import in_halves
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.source import SourceFile

_MANY_FILES = 60  # for which it pays to parse on two cores
_SECONDS = 8.0  # of each core for one change; the files that are left count as changed
# What a formatter may add or drop: layout, brackets, separators, quotes and a literal's affixes.
_FORMATTING = bytes(range(33)) + b"()[]{},;.:'\"`\\|&+0bcefru"


def ask_the_grammars(edits: Sequence[FileEdit]) -> None:
    """Settles each edit's `tokens_differ`. Call it before any feature is read from the edits.

    Where the lexer saw no code and the grammar does not agree, the edited lines become code.
    """
    doubtful = list(filter(_may_be_the_same, edits))
    ask = partial(_are_the_same, keeps_trees=len(doubtful) < _MANY_FILES)
    for edit, is_same in zip(doubtful, in_halves(ask, doubtful, _MANY_FILES), strict=True):
        if is_same is False and not edit.tokens_differ:
            _count_as_code(edit)
        edit.tokens_differ = not is_same


def _are_the_same(edits: Sequence[FileEdit], keeps_trees: bool) -> list[bool | None]:
    """None for the files that are left when the time is up."""
    answers: list[bool | None] = []
    deadline = thread_time() + _SECONDS
    for edit in edits:
        from faultcast.syntax.structure.sameness import mean_the_same

        is_late = thread_time() > deadline
        answers.append(None if is_late else bool(mean_the_same(edit.before, edit.after)))
        if answers[-1] or not keeps_trees:
            edit.before.drop_tree()
            edit.after.drop_tree()
    return answers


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
