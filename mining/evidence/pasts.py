"""Joins each changed function, and each difference in it, with the changes that came before."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from msgspec import Struct, field

from faultcast.mining.evidence.record import Citation, FixOrigin, MemberPast, Tie
from faultcast.mining.lines.edits import CodeLine, FileEdit, lex_blob
from faultcast.mining.support.times import YEAR
from faultcast.mining.timeline.function_past import PastEdit, function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.records import ChangedMember, Difference, Kind, Lines
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.skipping import SkipReason

MAX_PASTS = 16  # functions whose past is read
_CITED_FIXES = 3
_MAX_FIX_FILES = 12
_OLD_FIX = 5 * YEAR  # an older fix is cited only if the edit endangers it
_LOSSES = {
    *(Kind.GUARD_REMOVED, Kind.BRANCH_REMOVED, Kind.VALIDATION_REMOVED, Kind.CLEANUP_REMOVED),
    *(Kind.LOCK_REMOVED, Kind.EXCEPTION_SWALLOWED, Kind.BOUND_CHANGED, Kind.CONSTANT_CHANGED),
}
_BRANCHES = (Kind.GUARD_REMOVED, Kind.BRANCH_REMOVED)
_TOKEN = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+|\d+|[-+*/%&|^<>=!?]+")  # a key has no spaces
_DISTINCTIVE = 10  # the length of a line that shows who wrote it


class Pasts(Struct):
    view: RepositoryView
    edits: Mapping[str, FileEdit]  # by path
    of_member: dict[ChangedMember, list[PastEdit]] = field(default_factory=dict)

    def read(self, members: Sequence[ChangedMember]) -> None:
        """Reads the past of the first few."""
        for member in [member for member in members if member.has_own_past][:MAX_PASTS]:
            edit = self.edits[member.path]
            self.of_member[member] = function_past(
                self.view, edit.before, edit.patch.old_path, member.old_line
            )

    def summaries(self) -> Iterator[MemberPast]:
        for member, past in self.of_member.items():
            fixes = [step.change for step in past if self._is_telling_fix(step)]
            yield MemberPast(
                member,
                fix_count=len(fixes),
                latest_fixes=tuple(cite(self.view, fix) for fix in fixes[:_CITED_FIXES]),
            )

    def _is_telling_fix(self, step: PastEdit) -> bool:
        return step.is_fix and self._is_focused(step)

    def _is_focused(self, step: PastEdit) -> bool:
        """A change that sweeps over many files says little about any one function in them."""
        return not step.created and len(self.view.timeline.edits_of(step.change)) <= _MAX_FIX_FILES

    def _came_with_a_test(self, step: PastEdit) -> bool:
        """Its code was then meant to behave as it does, even if it mended no defect."""
        return SkipReason.TEST in map(self.view.scope.skip_reason, self.view.paths_in(step.change))

    def _is_within_its_function(self, step: PastEdit) -> bool:
        """Whether the change edited no other production code."""
        timeline, skip_reason = self.view.timeline, self.view.scope.skip_reason
        edits = [
            at for at in timeline.edits_of(step.change) if not skip_reason(timeline.path_of(at))
        ]
        if len(edits) != 1:
            return False
        old, new = self._lines_of(edits[0])
        return {*(old - new), *(new - old)} <= {*_unindented(step.added | step.removed)}

    def _only_moved(self, step: PastEdit, keys: Iterable[bytes]) -> bool:
        """Whether the change took these lines from another function of the same file."""
        timeline = self.view.timeline
        edit = next(
            at for at in timeline.edits_of(step.change) if timeline.path_of(at) == step.path
        )
        old, new = self._lines_of(edit)
        return (new - old).keys().isdisjoint(_unindented(keys))

    def _lines_of(self, edit: int) -> list[Counter[bytes]]:
        """Of the file before an edit, and after it."""
        timeline = self.view.timeline
        language = language_of(timeline.path_of(edit))
        return [
            Counter(_unindented(lex_blob(self.view.blobs, language, blob).keys))
            for blob in timeline.blobs_of(edit)
        ]

    def origin_of(self, difference: Difference) -> FixOrigin | None:
        """The fix, or the tested change, that last wrote the code which the edit takes out."""
        if not (difference.member and difference.old):
            return None
        edit = self.edits[difference.path]
        lines = difference.old
        if difference.kind in _BRANCHES:  # who wrote the body may not have written the condition
            lines = Lines(lines.start, lines.start)
        old_keys = _keys_in(edit.removed, lines)
        telling = {key for key in old_keys if len(key) >= _DISTINCTIVE}
        past = self.of_member.get(difference.member, [])
        # A change that only moved a line did not write it.
        fix = next((step for step in past if telling & (step.added - step.removed)), None)
        # A check quotes the start of a statement, and of two equal lines either may be meant.
        if fix and _first_telling(edit.removed, lines) not in fix.added - fix.repeated:
            return None
        if not (fix and self._is_focused(fix) and (fix.is_fix or self._came_with_a_test(fix))):
            return None
        if self._only_moved(fix, telling & fix.added):
            return None
        brought = _tokens(fix.added) - _tokens(fix.removed)
        brought_here = brought & _tokens(old_keys & fix.added)
        if brought and not brought_here:
            return None  # the fix only wrapped these lines anew
        if _undoes(difference, edit, fix):
            is_all = self._is_within_its_function(fix)
            tie, is_at_stake = Tie.UNDOES if is_all else Tie.UNDOES_A_PART, True
        else:
            lost = _tokens(key for _, key in edit.removed) - _tokens(k for _, k in edit.written)
            new_keys = _keys_in(edit.written, difference.new) if difference.new else set()
            taken_out = brought_here & (_tokens(old_keys) - _tokens(new_keys))
            if difference.trait or not taken_out:
                return None
            tie = Tie.REWRITES
            is_at_stake = difference.kind in _LOSSES and bool(taken_out & lost)
        citation = cite(self.view, fix.change)
        if not (is_at_stake or (fix.is_fix and citation.age < _OLD_FIX)):
            return None
        return FixOrigin(fix.change, citation, tie, is_at_stake, fix.is_fix)


def _undoes(difference: Difference, edit: FileEdit, fix: PastEdit) -> bool:
    """Whether the edit leaves its function as the fix found it."""
    if difference.trait or difference.kind is Kind.DECLARATION_CHANGED or not difference.old:
        return False
    if difference.new:
        new_keys = _keys_in(edit.written, difference.new)
        is_back = bool(new_keys) and new_keys <= fix.removed
    else:
        is_back = not fix.removed and difference.pattern != "taken out"  # then it may have moved
    # One line of a larger fix may go back while the fix stands.
    still_there = fix.added - {key for _, key in edit.removed}
    is_whole = not any(re.search(rb"\w", key) for key in still_there)
    return is_back and is_whole and _keys_in(edit.removed, difference.old) <= fix.added


def cite(view: RepositoryView, change: int) -> Citation:
    timeline = view.timeline
    age = timeline.elapsed[view.before - 1] - timeline.elapsed[change]
    return Citation(timeline.commits[change], view.subject(change), age)


def _unindented(keys: Iterable[bytes]) -> Iterator[bytes]:
    return filter(None, map(bytes.lstrip, keys))


def _tokens(keys: Iterable[bytes]) -> Counter[bytes]:
    """The names, numbers and operators in some lines."""
    return Counter(token for key in keys for token in _TOKEN.findall(key))


def _first_telling(lines: Sequence[CodeLine], wanted: Lines) -> bytes | None:
    return next((key for _, key in _within(lines, wanted) if len(key) >= _DISTINCTIVE), None)


def _keys_in(lines: Sequence[CodeLine], wanted: Lines) -> set[bytes]:
    return {key for _, key in _within(lines, wanted)}


def _within(lines: Sequence[CodeLine], wanted: Lines) -> Sequence[CodeLine]:
    first, last = (
        bisect_left(lines, at, key=attrgetter("line")) for at in (wanted.start - 1, wanted.end)
    )
    return lines[first:last]
