"""Turns one file's patch into lexed hunks over the lines that are remembered for it."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mining.git.blobs import MAX_FILE_BYTES, BlobReader
from mining.git.patch_parser import Hunk, Patch, parse_hunks
from mining.git.patches import diff_as_text
from mining.git.repository import Repository
from mining.lines.lexer import IN_CODE, Lexed, lex
from mining.lines.marks import STATE, UNKNOWN, Marks, mark_lines, no_marks, with_origin_of
from mining.scope import Scope, looks_generated

TOO_LARGE = f"over {MAX_FILE_BYTES >> 20} MiB"


class CodeHunk(NamedTuple):
    old_start: int
    new_start: int
    old: Lexed
    new: Lexed


class CodeLine(NamedTuple):
    line: int  # counted from 0
    key: bytes


@dataclass(slots=True)
class FileEdit:
    """What one change does to one file. `trace_lines` fills in the fields with defaults."""

    patch: Patch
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
    def changes_code(self) -> bool:
        return bool(self.written or self.removed)


def content_skip_reason(repository: Repository, scope: Scope, path: str, blob: str) -> str | None:
    """Why a file that is in scope by its path is left out all the same."""
    if int(repository.git("cat-file", "-s", blob)) > MAX_FILE_BYTES:
        return TOO_LARGE
    return header_skip_reason(scope, path, repository.blobs.read(blob))


def header_skip_reason(scope: Scope, path: str, content: bytes) -> str | None:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return "UTF-16"
    if content.startswith(b"version https://git-lfs."):
        return "Git LFS pointer"
    if looks_generated(content) and not scope.is_included(path):
        return "generated"
    return None


def read_hunks(repository: Repository, patch: Patch) -> list[Hunk]:
    if not patch.is_binary:
        return list(parse_hunks(patch.body))
    if patch.old_blob and patch.blob:
        return list(parse_hunks(diff_as_text(repository, patch.old_blob, patch.blob)))
    return [_whole_file(repository.blobs, patch)]


def lex_edit(blobs: BlobReader, patch: Patch, hunks: list[Hunk], old_marks: Marks) -> FileEdit:
    # A hunk that opens or closes a comment changes the meaning of lines outside the patch.
    lexed = _lex_hunks(hunks, old_marks)
    if lexed is None:
        whole = _whole_file(blobs, patch)
        lexed = [CodeHunk(0, 0, lex(whole.old_text), lex(whole.new_text))]
    added, deleted = sum(h.new_count for h in hunks), sum(h.old_count for h in hunks)
    return FileEdit(patch, added, deleted, old_marks, lexed)


def recover_marks(blobs: BlobReader, blob: str, known: Iterable[tuple[bytes, int]] = ()) -> Marks:
    """Marks for a blob that was not followed, with the origins of `known` lines that it shares."""
    lexed = lex(read_lines(blobs, blob))
    sources = dict(known)
    marks = no_marks()
    for key, mark in zip(lexed.keys, mark_lines(lexed, UNKNOWN), strict=True):
        marks.append(with_origin_of(mark, sources.get(key, mark)))
    return marks


def read_lines(blobs: BlobReader, blob: str | None) -> bytes:
    content = blobs.read(blob) if blob else b""
    return content + b"\n" if content and not content.endswith(b"\n") else content


def _whole_file(blobs: BlobReader, patch: Patch) -> Hunk:
    old, new = read_lines(blobs, patch.old_blob), read_lines(blobs, patch.blob)
    return Hunk(0, old.count(b"\n"), 0, new.count(b"\n"), old, new)


def _lex_hunks(hunks: list[Hunk], old_marks: Marks) -> list[CodeHunk] | None:
    lexed = []
    for old_start, old_count, new_start, _, old_text, new_text in hunks:
        state = old_marks[old_start - 1] & STATE if old_start else IN_CODE
        old, new = lex(old_text, state), lex(new_text, state)
        old_end = old.states[-1] if old_text else state
        new_end = new.states[-1] if new_text else state
        if old_end != new_end and old_start + old_count < len(old_marks):
            return None
        lexed.append(CodeHunk(old_start, new_start, old, new))
    return lexed
