"""Reads one change against the history before it, altering nothing."""

from dataclasses import dataclass, replace

from faultcast.mining.fixes.verdict import DiffShape
from faultcast.mining.git.blobs import MISSING_OBJECTS
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.clock import Clock
from faultcast.mining.history.state import FileState, History
from faultcast.mining.languages.registry import language_of
from faultcast.mining.languages.scope import Scope
from faultcast.mining.languages.skipping import SkipReason
from faultcast.mining.lines.edits import (
    FileEdit,
    content_skip_reason,
    header_skip_reason,
    lex_blob,
    lex_edit,
    read_hunks,
    recover_marks,
    source_file,
)
from faultcast.mining.lines.marks import Marks, no_marks
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable

IGNORE_REVS_PATH = ".git-blame-ignore-revs"


@dataclass(frozen=True)
class Rules:
    scope: Scope
    ignored: frozenset[str] = frozenset()
    see_through: bool = True  # False follows lines exactly as git blame does

    def tracing(self, change: Change) -> Tracing:
        if not self.see_through:
            return Tracing.PLAIN
        merged = {inner.commit for inner in change.merged}
        ignored = change.commit in self.ignored or (merged and merged <= self.ignored)
        return Tracing.IGNORE if ignored else Tracing.SEE_THROUGH


def read_rules(repository: Repository, commit: str, scope: Scope) -> Rules:
    listing = (repository.read_file(commit, IGNORE_REVS_PATH) or b"").decode("utf-8-sig", "replace")
    ignored = {line.partition("#")[0].strip().lower() for line in listing.splitlines()}
    return Rules(scope, frozenset(ignored))


@dataclass(frozen=True, slots=True)
class TracedChange:
    """One change. `edits[i]` turns `files[i]` (None if it is new) into its next state.

    An edit whose patch has no blob removes the file, or takes it out of scope.
    """

    change: Change
    clock: Clock
    edits: list[FileEdit]
    files: list[FileState | None]
    skipped: dict[str, SkipReason]  # by path
    test_paths: list[str]
    test_lines: int

    @property
    def changed_files(self) -> set[int]:
        return {file.number for file in self.files if file}

    @property
    def shape(self) -> DiffShape:
        return DiffShape(
            code_files=sum(edit.changes_code for edit in self.edits),
            code_added=sum(len(edit.written) for edit in self.edits),
            code_deleted=sum(len(edit.removed) for edit in self.edits),
            new_files=sum(edit.patch.old_blob is None for edit in self.edits),
            test_files=len(self.test_paths),
        )


@dataclass(frozen=True)
class ChangeReader:
    repository: Repository
    history: History
    rules: Rules

    def read(self, change: Change, patches: list[Patch]) -> TracedChange:
        edits, files, skipped, test_paths, test_lines = [], [], {}, [], 0
        for patch in patches:
            file = self.history.file_at(patch.old_path)
            reason = self.rules.scope.skip_reason(patch.path)
            if reason is SkipReason.TEST:
                test_paths.append(patch.path)
                test_lines += patch.lines_added
            outcome = reason or self._edit(patch, file)
            if isinstance(outcome, SkipReason):
                skipped[patch.path] = outcome
                if not (file and file.exists):
                    continue
                nothing = source_file(self.repository.blobs, patch.path, None)
                outcome = FileEdit(replace(patch, blob=None), nothing, 0, 0, no_marks(), [])
            elif patch.blob is None:
                skipped[patch.path] = SkipReason.DELETED
            edits.append(outcome)
            files.append(file)
        trace_lines(edits, len(self.history.edits.change), self.rules.tracing(change))
        clock = self.history.clock.tick(change.time)
        return TracedChange(change, clock, edits, files, skipped, test_paths, test_lines)

    def _edit(self, patch: Patch, file: FileState | None) -> FileEdit | SkipReason:
        """The edit, or the reason why the file is left out."""
        repository, scope = self.repository, self.rules.scope
        followed = file is not None and file.exists
        if patch.blob is None and not (patch.old_blob and followed):
            return SkipReason.DELETED if patch.old_blob else SkipReason.LINK
        if patch.is_binary:
            reason, old_reason = (
                content_skip_reason(repository, scope, patch.path, blob) if blob else None
                for blob in (patch.blob, patch.old_blob)
            )
            # A missing file does no harm if it was left out already.
            if SkipReason.MISSING in (reason, old_reason) and (followed or not patch.old_blob):
                raise FaultcastError(
                    f"The repository lacks a version of {printable(patch.path)}. {MISSING_OBJECTS}"
                )
            if reason:
                return reason
            if old_reason:
                patch = replace(patch, old_blob=None)
        hunks = read_hunks(repository, patch)
        # The content is judged when a file comes into view, and when new text would skip it.
        first_text = hunks[0].new_text if hunks else b""
        if patch.blob and (not followed or header_skip_reason(scope, patch.path, first_text)):
            content = repository.blobs.read(patch.blob) if patch.old_blob else first_text
            if reason := header_skip_reason(scope, patch.path, content):
                return reason
        if file and self.rules.see_through and not file.exists and file.blob == patch.blob:
            source = source_file(repository.blobs, patch.path, patch.blob)
            return FileEdit(
                patch, source, len(file.marks), 0, file.marks, [], moved=len(file.marks)
            )
        return lex_edit(repository.blobs, patch, hunks, self._old_marks(patch, file))

    def _old_marks(self, patch: Patch, file: FileState | None) -> Marks:
        if patch.old_blob is None:
            return no_marks()
        if file and file.blob == patch.old_blob:
            return file.marks
        # The file has just come into scope, or the change branched off before the history's end.
        blobs, language = self.repository.blobs, language_of(patch.path)
        lexed = lex_blob(blobs, language, patch.old_blob)
        if file and self.repository.has(file.blob):
            known = zip(lex_blob(blobs, language, file.blob).keys, file.marks, strict=True)
            return recover_marks(lexed, known)
        return recover_marks(lexed)
