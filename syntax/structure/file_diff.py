"""The two versions of one file, and the lines in which they differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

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


@dataclass(frozen=True, eq=False)
class FileDiff:
    """A file that is new or deleted has an empty version. Lines count from 1."""

    path: str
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
