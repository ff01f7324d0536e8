"""Turns one file's patch into lexed hunks over the lines that are remembered for it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from faultcast.mining.git.blobs import MAX_FILE_BYTES, BlobReader
from faultcast.mining.git.patch_parser import Hunk, Patch, parse_hunks
from faultcast.mining.git.patches import diff_as_text
from faultcast.mining.git.repository import Repository
from faultcast.mining.languages.interface import Language
from faultcast.mining.languages.lexing import IN_CODE, Lexed
from faultcast.mining.languages.registry import language_of
from faultcast.mining.languages.scope import Scope
from faultcast.mining.languages.skipping import SkipReason
from faultcast.mining.languages.source import SourceFile
from faultcast.mining.lines.marks import (
    ORIGIN_SHIFT,
    STATE,
    UNKNOWN,
    Marks,
    mark_lines,
    no_marks,
    with_origin_of,
)

_LONE_CR = re.compile(rb"\r(?!\n)")


class CodeHunk(NamedTuple):
    old_start: int
    new_start: int
    old: Lexed
    new: Lexed
    same_text: bool = False  # lines outside the patch that a comment now covers or uncovers


class CodeLine(NamedTuple):
    line: int  # counted from 0
    key: bytes


@dataclass(slots=True)
class FileEdit:
    """What one change does to one file. `trace_lines` fills in the fields with defaults."""

    patch: Patch
    after: SourceFile  # read only if it is asked for
    lines_added: int
    lines_deleted: int
    old_marks: Marks
    hunks: list[CodeHunk]
    marks: Marks = field(default_factory=no_marks)
    written: list[CodeLine] = field(default_factory=list)  # new code, in the new file
    removed: list[CodeLine] = field(default_factory=list)  # code that is gone, in the old file
    insertions: list[int] = field(default_factory=list)  # old lines that new code went above
    moved: int = 0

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


def content_skip_reason(
    repository: Repository, scope: Scope, path: str, blob: str
) -> SkipReason | None:
    """Why a file that is in scope by its path is left out all the same."""
    size = repository.blobs.size(blob)
    if size is None:
        return SkipReason.MISSING
    if size > MAX_FILE_BYTES:
        return SkipReason.TOO_LARGE
    return header_skip_reason(scope, path, repository.blobs.read(blob))


def header_skip_reason(scope: Scope, path: str, content: bytes) -> SkipReason | None:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return SkipReason.UTF_16
    if content.startswith(b"version https://git-lfs."):
        return SkipReason.LFS
    if language_of(path).looks_generated(content) and not scope.is_included(path):
        return SkipReason.GENERATED
    return None


def read_hunks(repository: Repository, patch: Patch) -> list[Hunk]:
    hunks = list(parse_hunks(patch.body))
    if patch.is_binary or (hunks and _may_have_cr_lines(hunks[0])):
        old, new = (read_lines(repository.blobs, blob) for blob in (patch.old_blob, patch.blob))
        if not (old and new):
            return [Hunk(0, old.count(b"\n"), 0, new.count(b"\n"), old, new)]
        return list(parse_hunks(diff_as_text(repository, old, new)))
    return hunks


def lex_edit(blobs: BlobReader, patch: Patch, hunks: list[Hunk], old_marks: Marks) -> FileEdit:
    language = language_of(patch.path)
    lexed = _lex_hunks(language, hunks, old_marks)
    if lexed is None:
        old, new = (lex_blob(blobs, language, blob) for blob in (patch.old_blob, patch.blob))
        lexed = list(_cut_hunks(hunks, old, new))
    added, deleted = sum(h.new_count for h in hunks), sum(h.old_count for h in hunks)
    return FileEdit(
        patch, source_file(blobs, patch.path, patch.blob), added, deleted, old_marks, lexed
    )


def source_file(blobs: BlobReader, path: str, blob: str | None) -> SourceFile:
    return SourceFile(language_of(path), lambda: read_lines(blobs, blob))


def lex_blob(blobs: BlobReader, language: Language, blob: str | None) -> Lexed:
    return language.lex(read_lines(blobs, blob), IN_CODE)


def recover_marks(lexed: Lexed, known: Iterable[tuple[bytes, int]] = ()) -> Marks:
    """Marks for a blob that was not followed, with the origins of `known` lines that it shares."""
    sources = dict(known)
    marks = no_marks()
    for key, mark in zip(lexed.keys, mark_lines(lexed, UNKNOWN), strict=True):
        marks.append(with_origin_of(mark, sources.get(key, mark)))
    return marks


def read_lines(blobs: BlobReader, blob: str | None) -> bytes:
    content = blobs.read(blob) if blob else b""
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    return content + b"\n" if content and not content.endswith(b"\n") else content


def _may_have_cr_lines(first: Hunk) -> bool:
    """git takes a file whose lines all end with CR for a single line."""
    return first.old_start == 0 and any(
        _LONE_CR.search(text)
        for count, text in ((first.old_count, first.old_text), (first.new_count, first.new_text))
        if count <= 1
    )


def _lex_hunks(language: Language, hunks: list[Hunk], old_marks: Marks) -> list[CodeHunk] | None:
    """None if a hunk opens or closes a comment, and so changes the meaning of other lines."""
    lexed = []
    for old_start, old_count, new_start, _, old_text, new_text in hunks:
        state = old_marks[old_start - 1] & STATE if old_start else IN_CODE
        old, new = language.lex(old_text, state), language.lex(new_text, state)
        old_end = old.states[-1] if old_text else state
        new_end = new.states[-1] if new_text else state
        if old_end != new_end and old_start + old_count < len(old_marks):
            return None
        lexed.append(CodeHunk(old_start, new_start, old, new))
    return lexed


def _cut_hunks(hunks: list[Hunk], old: Lexed, new: Lexed) -> Iterator[CodeHunk]:
    """The hunks of two whole files, and the lines between them whose meaning changes."""
    old_lines, new_lines = (
        list(zip(side.code.split(b"\n"), side.keys, side.states, strict=False))
        for side in (old, new)
    )
    old_at = new_at = 0
    for hunk in (*hunks, None):
        old_end, new_end = (hunk.old_start, hunk.new_start) if hunk else (None, None)
        between = zip(old_lines[old_at:old_end], new_lines[new_at:new_end], strict=True)
        for differs, run in groupby(between, key=lambda pair: pair[0][1:] != pair[1][1:]):
            before, after = zip(*run, strict=True)
            if differs:
                yield CodeHunk(old_at, new_at, _join(before), _join(after), same_text=True)
            old_at, new_at = old_at + len(before), new_at + len(after)
        if hunk:
            removed = old_lines[old_at : old_at + hunk.old_count]
            added = new_lines[new_at : new_at + hunk.new_count]
            yield CodeHunk(old_at, new_at, _join(removed), _join(added))
            old_at, new_at = old_at + hunk.old_count, new_at + hunk.new_count


def _join(lines: Sequence[tuple[bytes, bytes, int]]) -> Lexed:
    code = b"".join(code + b"\n" for code, _, _ in lines)
    return Lexed(code, [key for _, key, _ in lines], [state for _, _, state in lines])
