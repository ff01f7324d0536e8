"""Joins each changed function, and each difference in it, with the changes that came before."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

from faultcast.mining.evidence.mentions import calls_function
from faultcast.mining.evidence.record import Citation, MemberPast, Origin
from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.timeline.function_past import PastEdit, function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.records import ChangedMember, Difference, Lines

MAX_PASTS = 16  # functions whose past is read
_CITED_FIXES = 3
_MAX_FIX_FILES = 12
_DISTINCTIVE = 10  # the length of a line that shows who wrote it


@dataclass
class Pasts:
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
        neighbours = cache(self.view.neighbours)
        for member, past in self.of_member.items():
            fixes = [step.change for step in past if self._is_telling_fix(step)]
            texts = neighbours(self.edits[member.path].patch.old_path) if member.function else {}
            yield MemberPast(
                member,
                recent_edits=sum(step.is_recent for step in past),
                fix_count=len(fixes),
                latest_fixes=tuple(cite(self.view, fix) for fix in fixes[:_CITED_FIXES]),
                users=sum(calls_function(text, member.function or "") for text in texts.values()),
            )

    def _is_telling_fix(self, step: PastEdit) -> bool:
        """A fix that sweeps over many files says little about any one function in them."""
        is_sweep = len(self.view.timeline.edits_of(step.change)) > _MAX_FIX_FILES
        return step.is_fix and not step.created and not is_sweep

    def origin_of(self, difference: Difference) -> Origin | None:
        """The latest change that wrote one of the lines which the difference replaces."""
        if not (difference.member and difference.old):
            return None
        edit = self.edits[difference.path]
        old_keys = _keys_in(edit.removed, difference.old)
        telling = {key for key in old_keys if len(key) >= _DISTINCTIVE}
        past = self.of_member.get(difference.member, [])
        # A change that only moved a line did not write it.
        writer = next((step for step in past if telling & (step.added - step.removed)), None)
        if writer is None:
            return None
        citation = cite(self.view, writer.change)
        if not self._is_telling_fix(writer):
            return Origin(citation.age, None, is_undone=False)
        if difference.new:  # the lines are back as the fix found them
            new_keys = _keys_in(edit.written, difference.new)
            is_back = bool(new_keys) and new_keys <= writer.removed
        else:
            is_back = not writer.removed
        # One line of a larger fix may go back while the fix stands.
        still_there = writer.added - {key for _, key in edit.removed}
        is_whole = not any(re.search(rb"\w", key) for key in still_there)
        return Origin(citation.age, citation, is_back and is_whole and old_keys <= writer.added)


def cite(view: RepositoryView, change: int) -> Citation:
    timeline = view.timeline
    age = timeline.elapsed[view.before - 1] - timeline.elapsed[change]
    return Citation(timeline.commits[change], view.subject(change), age)


def _keys_in(lines: Sequence[CodeLine], wanted: Lines) -> set[bytes]:
    first, last = (
        bisect_left(lines, at, key=attrgetter("line")) for at in (wanted.start - 1, wanted.end)
    )
    return {key for _, key in lines[first:last]}
