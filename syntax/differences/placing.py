"""Turns the findings of one file into differences, and keeps track of the lines that they cover."""

import hashlib
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.syntax.differences.cross_checking import Claimed, cross_checked
from faultcast.syntax.differences.findings import Finding, Told
from faultcast.syntax.differences.records import (
    ChangedMember,
    Difference,
    Harmless,
    Kind,
    Lines,
    Trait,
    described,
)
from faultcast.syntax.structure.file_diff import CodeHunk, FileDiff
from faultcast.syntax.structure.functions import first_line, function_around, last_line
from faultcast.syntax.structure.members import Member
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import Statement

MAX_SPAN = 15  # lines, up to which a check takes in the edits beside it
# These sentences allow for the same code in another place.
_TRUE_OF_ANY_PLACE = {
    *("moved to", "moved from", "moved and edited", "moved with changes", "inlined with changes"),
    *("left to callee", "old and new", "namesake new", "namesake gone"),
    *("written", "taken out", "override new", "override gone", "replaced", "failure ignored"),
}
_BESIDE = 2  # lines
_GAP = 4  # lines between two edits that a reader takes in at once


class FileLedger(Struct):
    """The differences of one file so far. Each pair of sets holds old lines, then new ones."""

    file: FileDiff
    differences: list[Difference] = field(default_factory=list)
    covered: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))
    # Lines whose statements were all compared, so that any other edit there is one of layout.
    understood: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))
    _ids: Counter[tuple[str | None, ...]] = field(default_factory=Counter)

    def understand(self, old: Member, new: Member) -> None:
        """Not if the edit makes the grammar pass over other lines than before."""
        file = self.file
        before, after = (
            source.masked_lines.intersection(member.lines) - changed
            for source, member, changed in zip(
                (file.before, file.after), (old, new), file.changed_lines, strict=True
            )
        )
        if set(map(file.line_now, before)) != after:
            return
        for lines, member in zip(self.understood, (old, new), strict=True):
            lines.update(member.lines)

    def add_finding(self, finding: Finding, member: Member, changed: ChangedMember | None) -> None:
        """`changed` is None for a member that came, went or moved as a whole."""
        statement = finding.new or finding.old
        assert statement
        old, new = (
            _extent(
                side,
                is_whole=(not (finding.old and finding.new) and finding.is_told) or not changed,
            )
            for side in (finding.old, finding.new)
        )
        lines = [
            set(range(side.start, side.end + 1)) if side else set[int]() for side in (old, new)
        ]
        if changed:  # statements that were kept may lie inside it
            lines = [side.own_lines if side else set() for side in (finding.old, finding.new)]
            lines[bool(finding.new)].update(*(inner.own_lines for inner in finding.inner))
        function = function_around(statement.node, member.language.vocabulary)
        difference = Difference(
            Kind.CODE_CHANGED,
            self.file.path,
            0,
            0,
            function.name if function else changed.function if changed else None,
            old=old,
            new=new,
            member=changed,
            novelty=finding.novelty,
        )
        quotes = [quoted(each) for each in (finding.old, finding.new, *finding.inner) if each]
        within = member.lines if changed else None
        answer, sides = finding.answer, (finding.old, finding.new)
        if isinstance(answer, Told) and answer.description.pattern not in _TRUE_OF_ANY_PLACE:
            claimed = (
                Claimed(side.opening_text, quoted(side), not edited.isdisjoint(side.own_lines))
                if side
                else Claimed()
                for side, edited in zip(sides, self.file.changed_lines, strict=True)
            )
            answer = cross_checked(answer, self.file, *claimed)
        if (
            isinstance(answer, Told)
            and not (finding.new or answer.trait)
            and self._stands_there_still(statement)
        ):
            answer = answer._replace(description=described("taken out", quoted(statement)))
        self.add(difference, answer, lines, quotes if finding.is_told else (), within)

    def _stands_there_still(self, removed: Statement) -> bool:
        """Whether the new file has the same code at the lines where a reader will look."""
        file, line = self.file, self.file.line_now(removed.start)
        near = file.after.lines[max(0, line - 1 - _BESIDE) : line + _BESIDE]
        code = file.squeeze(removed.opening_text)
        return bool(removed.children) and code in file.squeeze(b"".join(near))

    def add(
        self,
        difference: Difference,
        answer: Told | Harmless,
        lines: Sequence[Collection[int]],
        quotes: Iterable[str] = (),
        within: range | None = None,
    ) -> None:
        """`lines` are those of the old file and of the new one that the difference accounts for.

        `quotes` tell it from other edits. Its span takes in the edits nearby that lie `within`.
        """
        file = self.file
        is_move = isinstance(answer, Told) and answer.trait is Trait.ONLY_MOVED
        if is_move and self._is_rewrapped(lines):
            answer = Harmless.LAYOUT  # the grammar reads the two layouts differently
        old, new = (
            changed.intersection(own)
            for changed, own in zip(file.changed_lines, lines, strict=True)
        )
        if isinstance(answer, Harmless) and (difference.old or difference.new):
            old, new = old - file.masked_lines[False], new - file.masked_lines[True]
        shown = new | set(map(file.line_now, old))
        if difference.kind is Kind.CODE_CHANGED and difference.old and difference.new and new:
            is_moved = isinstance(answer, Told) and self._are_the_same_code(old, new)
            if not is_moved:
                shown = new
            elif max(shown) - min(shown) >= MAX_SPAN:  # a reader cannot see both places at once
                shown = new
                self.add(Difference(Kind.CODE_CHANGED, file.path, 0, 0), Harmless.MOVED, [old, ()])
        self.covered[False].update(
            line for line in old if min(shown) <= file.line_now(line) <= max(shown)
        )
        self.covered[True].update(new)
        if isinstance(answer, Harmless):
            if shown:
                self.differences.append(
                    replace(difference, start=min(shown), end=max(shown), harmless=answer)
                )
            return
        # Among equal lines, git may take another one for the edit than the comparison does.
        shown = shown or self._with_nearest_edit(set(lines[1]) or set(map(file.line_now, lines[0])))
        if (
            answer.description.pattern == "moved with changes"
            and within
            and min(shown) not in within
        ):
            shown = {line for line in file.edited_lines if line in within} or shown  # at the call
        start, end = self._widened(min(shown), max(shown), within or range(0))
        identity = (file.path, difference.function, *quotes)
        self._ids[identity] += 1
        digest = hashlib.sha256(ascii((identity, self._ids[identity])).encode()).hexdigest()
        placed = replace(difference, start=start, end=end, id=digest[:16])
        if within and not (within.start - _BESIDE <= end and start <= within.stop + _BESIDE):
            placed = replace(placed, function=None)  # the old code's place is now in another one
        kind, description, trait = answer
        self.differences.append(replace(placed, kind=kind, description=description, trait=trait))

    def _are_the_same_code(self, old: set[int], new: set[int]) -> bool:
        before, after = (
            sorted(source.lines[line - 1].strip() for line in lines)
            for source, lines in ((self.file.before, old), (self.file.after, new))
        )
        return before == after

    def _is_rewrapped(self, lines: Sequence[Collection[int]]) -> bool:
        """Whether the hunks at these lines only put the same code on other lines."""
        hunks = [
            hunk
            for hunk in self.file.hunks
            for is_new in (False, True)
            if not set(lines[is_new]).isdisjoint(hunk.code_lines(is_new=is_new))
        ]
        return bool(hunks) and all(is_rewrapped(hunk, self.file) for hunk in hunks)

    def _with_nearest_edit(self, lines: set[int]) -> set[int]:
        line = min(lines, default=1)
        nearest = min(self.file.edited_lines, key=lambda edited: abs(edited - line), default=line)
        return {line, nearest} if abs(nearest - line) < MAX_SPAN else {line}

    def _widened(self, start: int, end: int, within: range) -> Lines:
        edited = self.file.edited_lines
        at = bisect_left(edited, start)
        for later in edited[at : at + MAX_SPAN]:
            if later - end > _GAP or later - start >= MAX_SPAN or later not in within:
                break
            end = max(end, later)
        for earlier in reversed(edited[max(0, at - MAX_SPAN) : at]):
            if start - earlier > _GAP or end - earlier >= MAX_SPAN or earlier not in within:
                break
            start = earlier
        return Lines(start, end)


def is_rewrapped(hunk: CodeHunk, file: FileDiff) -> bool:
    """Whether only line breaks differ which the language's habits know to have no meaning."""
    idle = file.language.habits.idle_breaks
    old, new = (b"\n".join(filter(None, side.keys)) for side in (hunk.old, hunk.new))
    return old != new and re.sub(idle, rb"\1", old) == re.sub(idle, rb"\1", new)


def _extent(statement: Statement | None, *, is_whole: bool) -> Lines | None:
    """With `is_whole`, the statement's annotations and its body count too."""
    if statement is None:
        return None
    if not is_whole:
        return Lines(statement.start, statement.end)
    first = min(first_line(each.node) for each in (statement, *statement.children[:1]))
    return Lines(first, last_line(statement.node))
