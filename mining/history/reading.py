"""Reads one change against the history before it, altering nothing.

With an empty history, each old file is read from git, and its lines' origins are unknown.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.mining.fixes.verdict import DiffShape
from faultcast.mining.git.blobs import MISSING_OBJECTS
from faultcast.mining.git.patch_parser import BINARY, Patch, parse_hunks
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.clock import Clock
from faultcast.mining.history.contents import blob_skip_reason, may_change_reason, text_skip_reason
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import FileState, History
from faultcast.mining.lines.edits import (
    FileEdit,
    blank_edit,
    lex_blob,
    lex_edit,
    read_hunks,
    recover_marks,
)
from faultcast.mining.lines.marks import Marks, no_marks
from faultcast.mining.lines.tracing import trace_lines
from faultcast.mining.scope.proposed import Proposal
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.skipping import UNREADABLE, SkipReason

_ADDED_CODE = re.compile(rb"\n\+[ \t]*+[^\s/*#]")
_TRIES_SOMETHING = re.compile(rb"[\w!>]\(|assert|should|expect")
_FILES_AT_ONCE = 25
_LINES_FOR_EACH_OF_CODE = 3  # in a test, blank lines and comments count up to this


class TracedChange(Struct, dict=True):
    """One change. `edits[i]` turns `files[i]` (None if it is new) into its next state."""

    change: Change
    clock: Clock
    patches: list[Patch]  # of all its source files
    edits: list[FileEdit] = field(default_factory=list)
    files: list[FileState | None] = field(default_factory=list)
    skipped: dict[str, SkipReason] = field(default_factory=dict)  # by path
    # New files that are skipped on their own word. Only `read_proposed` looks for them.
    excused: dict[str, SkipReason] = field(default_factory=dict)
    test_paths: list[str] = field(default_factory=list)
    test_lines: int = 0

    @property
    def changed_files(self) -> set[int]:
        return {file.number for file in self.files if file}

    @property
    def old_blobs(self) -> list[str]:
        """The old versions of the files whose code changes."""
        patches = (edit.patch for edit in self.edits if edit.changes_code)
        return [patch.old_blob for patch in patches if patch.old_blob and patch.has_lines]

    @cached_property
    def shape(self) -> DiffShape:
        return DiffShape(
            code_files=sum(edit.changes_code for edit in self.edits),
            code_added=sum(len(edit.written) for edit in self.edits),
            code_deleted=sum(len(edit.removed) for edit in self.edits),
            new_files=sum(edit.patch.old_blob is None for edit in self.edits),
            test_files=len(self.test_paths),
        )


class ChangeReader(Struct, frozen=True):
    repository: Repository
    history: History
    rules: Rules

    def read_proposed(self, change: Change, patches: list[Patch]) -> TracedChange:
        """Reads a change that is to be scored, and so must neither excuse nor pad itself."""
        if change.parent is None:
            return self.read(change, patches)
        proposal = Proposal(self.repository, change.parent, patches, self.rules.scope)
        traced = replace(self, rules=replace(self.rules, scope=proposal.scope)).read(
            change, patches
        )
        traced.excused = {
            path: reason for path, reason in proposal.excused.items() if path in traced.skipped
        }
        tests = [patch for patch in patches if traced.skipped.get(patch.path) is SkipReason.TEST]
        lines = {patch.path: _test_lines(patch) for patch in tests}
        traced.test_lines -= sum(patch.lines_added - lines[patch.path] for patch in tests)
        traced.test_paths = [path for path in traced.test_paths if lines.get(path) != 0]
        return traced

    def read(self, change: Change, patches: list[Patch]) -> TracedChange:
        traced = TracedChange(change, self.history.clock.after(change), patches)
        moved = list(self._with_hidden_moves(patches))
        batches = [moved[at : at + _FILES_AT_ONCE] for at in range(0, len(moved), _FILES_AT_ONCE)]
        for patch in chain.from_iterable(self.with_files_ahead(batches)):
            file = self.history.file_of(patch)
            edit, reason = self._edit(patch, file)
            if edit:
                traced.edits.append(edit)
                traced.files.append(file)
            if reason and not (edit and edit.is_read):
                traced.skipped[patch.path] = reason
            if reason is SkipReason.TEST:
                traced.test_paths.append(patch.path)
                traced.test_lines += patch.lines_added
            elif edit and (lines := _inline_test_lines(edit)):
                traced.test_paths.append(patch.path)
                traced.test_lines += lines
        trace_lines(traced.edits, len(self.history.edits.change), self.rules.tracing(change))
        return traced

    def with_files_ahead(self, batches: Iterable[list[Patch]]) -> Iterator[list[Patch]]:
        """While one batch is read, git unpacks the old files that the next one needs."""
        for current, following in pairwise(chain(batches, [[]])):
            if wanted := list(filter(None, map(self._old_blob_to_read, following))):
                self.repository.blobs.expect(wanted)
            yield current

    def _old_blob_to_read(self, patch: Patch) -> str | None:
        file = self.history.file_of(patch)
        if not patch.has_lines or (file and file.blob == patch.old_blob):
            return None
        return None if self.rules.scope.skip_reason(patch.old_path) else patch.old_blob

    def _edit(
        self, patch: Patch, file: FileState | None
    ) -> tuple[FileEdit | None, SkipReason | None]:
        """The edit, and why the file is no production code afterwards.

        What was production code before is read, whatever the change now calls it.
        """
        blobs, scope = self.repository.blobs, self.rules.scope
        reason, was_production = scope.skip_reason(patch.path), self._was_production(patch, file)
        if not was_production and (reason or patch.blob is None):
            return None, reason or (SkipReason.DELETED if patch.old_blob else SkipReason.LINK)
        is_same_language = language_of(patch.old_path).lexer is language_of(patch.path).lexer
        if patch.is_binary:
            self._check_present(patch, was_production)
        if patch.old_blob and not (was_production and is_same_language):
            patch = patch._replace(old_blob=None, body=BINARY)  # all of it is new to us
        found = None
        if patch.is_binary and patch.blob:
            found = blob_skip_reason(blobs, scope, patch.path, patch.blob)
        hunks = [] if found in UNREADABLE else read_hunks(self.repository, patch)
        if patch.blob and not patch.is_binary:
            if patch.old_blob is None:
                found = text_skip_reason(scope, patch.path, hunks[0].new_text if hunks else b"")
            elif any(may_change_reason(hunk.new_text, hunk.new_count) for hunk in hunks):
                found = text_skip_reason(scope, patch.path, blobs.read(patch.blob))
        if found and not was_production:
            return None, found
        if found in UNREADABLE:
            edit = blank_edit(blobs, patch)
            edit.is_read = edit.stays = False
            return edit, found
        edit = lex_edit(blobs, patch, hunks, self.old_marks(patch, file))
        edit.stays = not (reason or found or patch.blob is None)
        return edit, reason or found

    def _was_production(self, patch: Patch, file: FileState | None) -> bool:
        scope = self.rules.scope
        if patch.old_blob is None or scope.skip_reason(patch.old_path):
            return False
        if file and file.exists and file.blob == patch.old_blob:
            return True
        blobs = self.repository.blobs
        if patch.has_lines:
            return not text_skip_reason(scope, patch.old_path, blobs.read(patch.old_blob))
        return not blob_skip_reason(blobs, scope, patch.old_path, patch.old_blob)

    def _check_present(self, patch: Patch, was_production: bool) -> None:
        """A filter may have kept out only huge files, which would be skipped in any case."""
        had, has = (not blob or self.repository.has(blob) for blob in (patch.old_blob, patch.blob))
        is_needed = was_production or ((has or not patch.old_blob) and self.repository.is_partial)
        if is_needed and not (had and has):
            raise FaultcastError(
                f"The repository lacks a version of {printable(patch.path)}. {MISSING_OBJECTS}"
            )

    def _with_hidden_moves(self, patches: list[Patch]) -> Iterator[Patch]:
        """git takes a file that is moved out of scope and much changed for two unrelated files."""
        skip_reason = self.rules.scope.skip_reason
        gone = {
            patch.path.rpartition("/")[2]: patch
            for patch in patches
            if patch.blob is None and patch.old_blob and not skip_reason(patch.path)
        }
        moves = {}
        for patch in patches if gone else ():
            is_new = patch.old_blob is None and patch.blob and skip_reason(patch.path)
            if is_new and (old := gone.pop(patch.path.rpartition("/")[2], None)):
                moves[patch.path] = Patch(old.path, patch.path, old.old_blob, patch.blob, BINARY)
        sources = {patch.old_path for patch in moves.values()}
        return (moves.get(patch.path, patch) for patch in patches if patch.path not in sources)

    def old_marks(self, patch: Patch, file: FileState | None) -> Marks:
        if patch.old_blob is None:
            return no_marks()
        if file and file.blob == patch.old_blob:
            return file.marks
        # The change lies on a branch that left before the file's last change, or nothing is known.
        blobs, language = self.repository.blobs, language_of(patch.path)
        lexed = lex_blob(blobs, language, patch.old_blob)
        if file and file.marks and blobs.read_small([file.blob])[0] is not None:
            known = zip(lex_blob(blobs, language, file.blob).keys, file.marks, strict=False)
            return recover_marks(lexed, known)
        return recover_marks(lexed)


def _test_lines(patch: Patch) -> int:
    """The lines that a change adds to a test. Tests lower a risk, so padding must not count."""
    code_lines = len(_ADDED_CODE.findall(patch.body, max(0, patch.body.find(b"\n@@"))))
    if code_lines and patch.old_blob is None:
        language = language_of(patch.path)
        text = b"".join(hunk.new_text for hunk in parse_hunks(patch.body))
        if not _TRIES_SOMETHING.search(
            language.function_start.sub(b"", language.lexer.lex(text).code)
        ):
            return 0
    return min(patch.lines_added, _LINES_FOR_EACH_OF_CODE * code_lines)


def _inline_test_lines(edit: FileEdit) -> int:
    state = edit.language.lexer.inline_tests
    return sum(hunk.new.states.count(state) for hunk in edit.hunks) if state else 0
