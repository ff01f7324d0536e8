"""The two versions of one file, and the lines in which they differ."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import Lexed
from faultcast.syntax.languages.source import SourceFile


class CodeHunk(NamedTuple):
    """Its starts count from 0."""

    old_start: int
    new_start: int
    old: Lexed
    new: Lexed
    same_text: bool = False  # lines outside the patch that a comment now covers or uncovers

    def code_lines(self, *, is_new: bool) -> list[int]:
        """Those of one side that hold code or an import, counted from 1."""
        start, side = (self.new_start, self.new) if is_new else (self.old_start, self.old)
        places = {at for at, key in enumerate(side.keys) if key} | {at for at, _ in side.imports}
        return [start + at + 1 for at in sorted(places)]


class FileDiff(Struct, frozen=True, eq=False, dict=True):
    """A file that is new or deleted has an empty version. Lines count from 1."""

    path: str
    old_path: str
    before: SourceFile
    after: SourceFile
    hunks: Sequence[CodeHunk]
    is_new: bool
    is_deleted: bool
    written: Sequence[int]  # new lines of code that were not just moved, reformatted or renamed
    removed: Sequence[int]  # the same among the old lines
    tokens_differ: bool  # by the lexer, more than comments and layout changed

    @property
    def language(self) -> Language:
        return self.after.language

    @cached_property
    def changed_lines(self) -> tuple[set[int], set[int]]:
        """The lines in hunks that hold code or an import: in the old file, and in the new one."""
        return (
            {line for hunk in self.hunks for line in hunk.code_lines(is_new=False)},
            {line for hunk in self.hunks for line in hunk.code_lines(is_new=True)},
        )

    @cached_property
    def squeezed(self) -> tuple[bytes, bytes]:
        """The code of the two versions."""
        old, new = (b"".join(side.lexed.code.split()) for side in (self.before, self.after))
        return old, new

    def squeeze(self, text: bytes) -> bytes:
        """Code without its comments, its imports and any layout."""
        return b"".join(self.language.lexer.lex(text + b"\n").code.split())

    @cached_property
    def masked_lines(self) -> tuple[frozenset[int], frozenset[int]]:
        """In each version, the changed lines that hold text which the grammar did not see."""
        old, new = self.changed_lines
        return self.before.masked_lines & old, self.after.masked_lines & new

    @cached_property
    def new_error_line(self) -> int | None:
        """Where the file stops parsing, if the change broke it."""
        line = self.after.first_error_line
        return line if line and not self.before.first_error_line else None

    @cached_property
    def edited_lines(self) -> list[int]:
        """The lines of the new file at which code was written or removed, rising."""
        return sorted({*self.written, *map(self.line_now, self.removed)})

    def line_now(self, old_line: int) -> int:
        """Where a line of the old file is, or was."""
        at = bisect_left(self.hunks, old_line, key=attrgetter("old_start"))
        line = old_line
        if at:
            hunk = self.hunks[at - 1]
            into, old_size, new_size = (
                old_line - hunk.old_start,
                len(hunk.old.keys),
                len(hunk.new.keys),
            )
            into = min(into, max(1, new_size)) if into <= old_size else into + new_size - old_size
            line = hunk.new_start + into
        return max(1, min(line, len(self.after.lines) - 1))
