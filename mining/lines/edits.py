"""Turns one file's patch into lexed hunks over the lines that are remembered for it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import ne
from typing import NamedTuple

from msgspec import Struct, field

from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.git.patch_parser import Hunk, Patch, parse_hunks
from faultcast.mining.git.patches import diff_as_text
from faultcast.mining.git.repository import Repository
from faultcast.mining.lines.marks import (
    ORIGIN_SHIFT,
    STATE,
    UNKNOWN,
    Marks,
    mark_lines,
    no_marks,
    with_origin_of,
)
from faultcast.syntax.languages.interface import Language
from faultcast.syntax.languages.lexing import IN_CODE, OPAQUE, Lexed
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.file_diff import CodeHunk, FileDiff

_LONE_CR = re.compile(rb"\r(?!\n)")


class CodeLine(NamedTuple):
    line: int  # counted from 0
    key: bytes


class FileEdit(Struct):
    """What one change does to one file. `trace_lines` fills in the fields from `marks` on."""

    patch: Patch
    before: SourceFile  # each is read only if it is asked for
    after: SourceFile
    lines_added: int = 0
    lines_deleted: int = 0
    old_marks: Marks = field(default_factory=no_marks)
    hunks: list[CodeHunk] = field(default_factory=list)
    is_read: bool = True  # False if it only records that the file is gone or now unreadable
    stays: bool = True  # whether the file is production code afterwards
    marks: Marks = field(default_factory=no_marks)
    written: list[CodeLine] = field(default_factory=list)  # new code, in the new file
    removed: list[CodeLine] = field(default_factory=list)  # code that is gone, in the old file
    insertions: list[int] = field(default_factory=list)  # old lines that new code went above
    moved: int = 0
    reordered: int = 0  # of the new code: statements that stood elsewhere in the file
    renamed: int = 0  # lines in which only names changed
    tokens_differ: bool = False  # more than comments and layout changed

    @property
    def language(self) -> Language:
        return self.after.language

    @property
    def written_lines(self) -> list[int]:
        """The lines of new code, counted from 1."""
        return [line + 1 for line, _ in self.written]

    @property
    def removed_origins(self) -> Counter[int]:
        """How many of the code lines that are gone each edit wrote."""
        return Counter(self.old_marks[line] >> ORIGIN_SHIFT for line, _ in self.removed)

    @property
    def changes_code(self) -> bool:
        return bool(self.written or self.removed)

    def as_diff(self) -> FileDiff:
        """What comparing the two versions needs, with nothing of git in it."""
        return FileDiff(
            self.patch.path,
            self.patch.old_path,
            self.before,
            self.after,
            self.hunks,
            is_new=self.patch.old_blob is None,
            is_deleted=self.patch.blob is None,
            written=self.written_lines,
            removed=[line + 1 for line, _ in self.removed],
            tokens_differ=self.tokens_differ,
        )


def read_hunks(repository: Repository, patch: Patch) -> list[Hunk]:
    hunks = list(parse_hunks(patch.body))
    if patch.is_binary or (hunks and _may_have_cr_lines(hunks[0])):
        old, new = (read_lines(repository.blobs, blob) for blob in (patch.old_blob, patch.blob))
        if not (old and new):
            return [Hunk(0, old.count(b"\n"), 0, new.count(b"\n"), old, new)]
        return list(parse_hunks(diff_as_text(repository, old, new)))
    return hunks


def blank_edit(blobs: BlobReader, patch: Patch) -> FileEdit:
    before = source_file(blobs, patch.old_path, patch.old_blob)
    return FileEdit(patch, before, source_file(blobs, patch.path, patch.blob))


def lex_edit(blobs: BlobReader, patch: Patch, hunks: list[Hunk], old_marks: Marks) -> FileEdit:
    edit = blank_edit(blobs, patch)
    lexed = _lex_hunks(edit.language, hunks, old_marks)
    if lexed is None:
        old, new = (lex_blob(blobs, edit.language, blob) for blob in (patch.old_blob, patch.blob))
        lexed = list(_cut_hunks(hunks, old, new))
    edit.lines_added = sum(hunk.new_count for hunk in hunks)
    edit.lines_deleted = sum(hunk.old_count for hunk in hunks)
    edit.old_marks, edit.hunks = old_marks, lexed
    return edit


def source_file(blobs: BlobReader, path: str, blob: str | None) -> SourceFile:
    return SourceFile(language_of(path), lambda: read_lines(blobs, blob))


def lex_blob(blobs: BlobReader, language: Language, blob: str | None) -> Lexed:
    return language.lex_file(read_lines(blobs, blob))


def recover_marks(lexed: Lexed, known: Iterable[tuple[bytes, int]] = ()) -> Marks:
    """Marks for a blob that was not followed, with the origins of `known` lines that it shares."""
    marks = no_marks()
    marks.fromlist(mark_lines(lexed, UNKNOWN))
    sources: defaultdict[bytes, list[int]] = defaultdict(list)
    for key, mark in reversed(list(known)):
        sources[key].append(mark)
    for line, key in enumerate(lexed.keys if sources else ()):
        if equal := sources.get(key):  # equal lines pair up in order
            marks[line] = with_origin_of(marks[line], equal.pop() if len(equal) > 1 else equal[0])
    return marks


def read_lines(blobs: BlobReader, blob: str | None) -> bytes:
    return as_lines(blobs.read(blob) if blob else b"")


def as_lines(content: bytes) -> bytes:
    """The content with a line feed at the end of every line."""
    if content.find(b"\n") in (-1, len(content) - 1):  # an editor may have added one last LF
        content = _LONE_CR.sub(b"\n", content)
    return content + b"\n" if content and not content.endswith(b"\n") else content


def _may_have_cr_lines(first: Hunk) -> bool:
    """git takes a file whose lines all end with CR for a single line."""
    return first.old_start == 0 and any(
        _LONE_CR.search(text)
        for count, text in ((first.old_count, first.old_text), (first.new_count, first.new_text))
        if count <= 1
    )


def _lex_hunks(language: Language, hunks: list[Hunk], old_marks: Marks) -> list[CodeHunk] | None:
    """None if a hunk cannot be read on its own, or changes the meaning of other lines."""
    lexed = []
    for old_start, old_count, new_start, _, old_text, new_text in hunks:
        state = old_marks[old_start - 1] & STATE if old_start else IN_CODE
        if state == OPAQUE:
            return None
        old, new = language.lexer.lex(old_text, state), language.lexer.lex(new_text, state)
        if any(
            language.lexer.may_hide_code(*side, state)
            for side in ((old_text, old), (new_text, new))
        ):
            return None
        old_end = old.states[-1] if old_text else state
        new_end = new.states[-1] if new_text else state
        end = old_start + old_count
        known_end = old_marks[end - 1] & STATE if old_text else state
        if end < len(old_marks) and not old_end == new_end == known_end != OPAQUE:
            return None
        lexed.append(CodeHunk(old_start, new_start, old, new))
    return lexed


def _cut_hunks(hunks: list[Hunk], old: Lexed, new: Lexed) -> Iterator[CodeHunk]:
    """The hunks of two whole files, and the lines between them whose meaning changes."""
    old_code, new_code = old.code.split(b"\n"), new.code.split(b"\n")

    def cut(old_lines: slice, new_lines: slice, same_text: bool) -> CodeHunk:
        parts = _part(old, old_code, old_lines), _part(new, new_code, new_lines)
        return CodeHunk(old_lines.start, new_lines.start, *parts, same_text)

    old_at = new_at = 0
    for hunk in (*hunks, None):
        length = (hunk.old_start if hunk else len(old.keys)) - old_at
        before, after = (
            list(zip(side.keys[at : at + length], side.states[at : at + length], strict=True))
            for side, at in ((old, old_at), (new, new_at))
        )
        runs = groupby(map(ne, before, after)) if before != after else [(False, before)]
        for differs, run in runs:
            count = len(list(run))
            if differs:
                yield cut(slice(old_at, old_at + count), slice(new_at, new_at + count), True)
            old_at, new_at = old_at + count, new_at + count
        if hunk:
            old_end, new_end = old_at + hunk.old_count, new_at + hunk.new_count
            yield cut(slice(old_at, old_end), slice(new_at, new_end), False)
            old_at, new_at = old_end, new_end


def _part(whole: Lexed, code: list[bytes], lines: slice) -> Lexed:
    first, last = (bisect_left(whole.imports, (line,)) for line in (lines.start, lines.stop))
    imports = [(at - lines.start, text) for at, text in whole.imports[first:last]]
    text = b"".join(line + b"\n" for line in code[lines])
    return Lexed(text, whole.keys[lines], whole.states[lines], imports)
