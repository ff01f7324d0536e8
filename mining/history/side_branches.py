"""Keeps a side branch's states of files apart, until the merge that joins the branch."""

from typing import NamedTuple

from msgspec import Struct, field

from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.records import Change
from faultcast.mining.history.contents import blob_skip_reason
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.state import FileState
from faultcast.mining.lines.edits import blank_edit, lex_blob, recover_marks
from faultcast.mining.lines.marks import FLAGS, ORIGIN_SHIFT, UNKNOWN, Marks
from faultcast.syntax.languages.registry import language_of


class _SavedFile(NamedTuple):
    path: str
    blob: str
    exists: bool
    marks: Marks

    @staticmethod
    def of(file: FileState) -> "_SavedFile":
        return _SavedFile(file.path, file.blob, file.exists, file.marks)


class SideBranches(Struct):
    reader: ChangeReader
    # For each open branch, by file number: how the line that it will join has each file.
    _open: list[dict[int, _SavedFile]] = field(default_factory=list)

    def keep(self, file: FileState, depth: int) -> None:
        """Save the file's state before a change on a side branch alters it."""
        self._open += [{} for _ in range(depth - len(self._open))]
        if depth:
            self._open[depth - 1].setdefault(file.number, _SavedFile.of(file))

    def join(self, change: Change, patches: list[Patch]) -> TracedChange:
        """Read the merge of a branch. Each line keeps the origin that it had on its side."""
        history = self.reader.history
        sides = self._close(change.depth)
        traced = TracedChange(change, history.clock.after(change), patches)
        for patch in patches:
            file = history.file_of(patch)
            paths = dict.fromkeys([patch.path, patch.old_path])
            known = [sides[path] for path in paths if path in sides]
            if file:
                outer = [kept[file.number] for kept in self._open if file.number in kept]
                known = [_SavedFile.of(file), *known, *outer]
            edit = blank_edit(self.reader.repository.blobs, patch)
            marks = self._marks(patch, known, len(history.edits.change) + len(traced.edits))
            edit.is_read, edit.stays = False, marks is not None
            if marks is not None:
                edit.marks = marks
            if edit.stays or (file and file.exists):
                traced.edits.append(edit)
                traced.files.append(file)
        return traced

    def _close(self, depth: int) -> dict[str, _SavedFile]:
        """Leave a branch. Returns its files' last states, under their old and new paths."""
        history, sides = self.reader.history, {}
        while len(self._open) > depth:
            for number, saved in self._open.pop().items():
                file = history.files[number]
                sides[file.path] = sides[saved.path] = _SavedFile.of(file)
                if saved.blob:
                    file.path, file.blob, file.exists, file.marks = saved
                else:  # it was born there
                    file.exists = False
                if file.exists:
                    history.by_path[file.path] = number
        return sides

    def _marks(self, patch: Patch, known: list[_SavedFile], edit_id: int) -> "Marks | None":
        """The origins of the merged file's lines, or None if the file is not production code."""
        blobs, scope = self.reader.repository.blobs, self.reader.rules.scope
        if patch.blob is None or scope.skip_reason(patch.path):
            return None
        if same := next((side for side in known if side.blob == patch.blob and side.exists), None):
            return same.marks
        if blob_skip_reason(blobs, scope, patch.path, patch.blob):
            return None
        language = language_of(patch.path)
        lines: list[tuple[bytes, int]] = []
        for saved in {side.blob: side for side in known if side.marks}.values():
            keys = lex_blob(blobs, language, saved.blob).keys
            pairs = zip(keys, saved.marks, strict=False)
            lines += [pair for pair in pairs if pair[1] >> ORIGIN_SHIFT != UNKNOWN]
        marks = recover_marks(lex_blob(blobs, language, patch.blob), lines)
        for line, mark in enumerate(marks):
            if mark >> ORIGIN_SHIFT == UNKNOWN:  # written to settle a conflict
                marks[line] = edit_id << ORIGIN_SHIFT | mark & FLAGS
        return marks
