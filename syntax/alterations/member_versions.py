"""The ways to take a statement of one function or field back to its old version."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from faultcast.syntax.alterations.text import Code, Splice, extent, is_alternative, with_condition
from faultcast.syntax.structure.alignment import Alignment, align
from faultcast.syntax.structure.expressions import BLOCK
from faultcast.syntax.structure.functions import first_line, last_line
from faultcast.syntax.structure.members import Member
from faultcast.syntax.structure.statements import Role, Statement

Lines = tuple[int, int]  # the first and the last, counted from 1


class Edit(NamedTuple):
    """The lines of the statements concerned. A side that has none is None."""

    old: Lines | None
    new: Lines | None
    is_replaced: bool = False  # Other code does the job of the statement that is gone.


class Way(NamedTuple):
    splices: list[Splice]
    undone: Sequence[Statement] = ()  # old and new statements that go back with all that they hold


class MemberVersions(Struct, frozen=True, eq=False, dict=True):
    old: Code
    new: Code
    old_member: Member
    new_member: Member

    def holds(self, edit: Edit) -> bool:
        sides = ((edit.old, self.old_member), (edit.new, self.new_member))
        return any(edit) and all(
            min(map(first_line, [member.node, *member.annotations]))
            <= lines[0]
            <= last_line(member.node)
            for lines, member in sides
            if lines
        )

    @cached_property
    def _alignment(self) -> Alignment:
        old, new = (list(member.statement.walk()) for member in (self.old_member, self.new_member))
        words = {statement: statement.words for statement in (*old, *new)}
        return align(old, new, words, lambda _: False)

    def locate(self, edit: Edit) -> list[Statement]:
        """The edit's old statement and its new one, as far as it has them."""
        sides = ((edit.old, self._alignment.old), (edit.new, self._alignment.new))
        return [self._statement_at(lines, statements) for lines, statements in sides if lines]

    def _statement_at(self, lines: Lines, statements: list[Statement]) -> Statement:
        """Of several statements on one line, one that changed is meant."""
        return min(
            statements,
            key=lambda found: (
                abs(found.start - lines[0]),
                self._alignment.is_kept(found),
                abs(found.end - lines[1]),
            ),
        )

    def changes_only_types(self, edit: Edit) -> bool:
        """Types that are erased before the code runs are a matter for a type checker."""
        if not (edit.old and edit.new):
            return False
        old, new = self.locate(edit)
        return old.words == new.words and old.role is Role.HEADER

    def ways(self, edit: Edit) -> Iterator[Way]:
        located = self.locate(edit)
        old, new = located[0] if edit.old else None, located[-1] if edit.new else None
        is_paired = old is not None and self._alignment.partner.get(old) is new
        if old and new and is_paired and old.words != new.words:
            yield self._rewritten(old, new)
        yield from self._restored_run(located[-1])
        if old and new and old.words == new.words:
            if insertion := self._insertion(old):
                yield Way([self._removal(new), insertion])
        elif old and new and not is_paired:
            is_wrapper = self._keeps_code(old) and old.children and new.children
            yield (
                self._rewritten(old, new)
                if is_wrapper
                else Way([self._replacement([old], [new])], [old, new])
            )
        elif new and not old:
            yield from self._taken_out(new)
        elif old and not new and self._can_return_alone(old, edit):
            insertion = self._insertion(old)
            yield Way([insertion] if insertion else [], [old])
        if self.new_member.function:
            whole = [self.old_member.statement], [self.new_member.statement]
            yield Way([self._replacement(*whole)], [*whole[0], *whole[1]])

    def _can_return_alone(self, old: Statement, edit: Edit) -> bool:
        """Beside its replacement, or setting a local that nothing reads, it would undo nothing."""
        sets_local = len(old.target) == 1 and self.new_member.function is not None
        is_read = any(old.target[0] in new.words for new in self._alignment.new if sets_local)
        return not (edit.is_replaced or self._keeps_code(old) or (sets_local and not is_read))

    def _rewritten(self, old: Statement, new: Statement) -> Way:
        """The statement's own words go back, and the statements inside it stay."""
        if is_alternative(old) != is_alternative(new):  # An `elif` must not turn into an `if`.
            return Way([])
        before, after = _stretches(old), _stretches(new)
        if len(before) != len(after) or old.has_body != new.has_body or not new.children:
            return Way([self._replacement([old], [new])], [old, new])
        return Way(
            [
                Splice(start, end, self.old.excerpt(*was, self.new.indent_at(start)))
                for was, (start, end) in zip(before, after, strict=True)
            ]
        )

    def _taken_out(self, new: Statement) -> Iterator[Way]:
        """A new `if` around old code holds always. Any other new `if` never holds, or goes."""
        if new.role is Role.IF:
            body = [child for child in new.children if not is_alternative(child)]
            rest = [child for child in new.children if is_alternative(child)]
            if any(map(self._keeps_code, body)):
                if all(map(self._alignment.is_kept, body)):
                    yield Way(with_condition(self.new, new, self.new.snippets.always))
            elif not rest or any(map(self._keeps_code, rest)):
                yield Way(with_condition(self.new, new, self.new.snippets.never), body)
        if not self._keeps_code(new):
            yield Way([self._removal(new)], [new])

    def _restored_run(self, statement: Statement) -> Iterator[Way]:
        """Everything between the nearest unmoved statements goes back, if no code crosses them."""
        partner = self._alignment.partner
        while statement.parent and statement.parent not in partner:
            statement = statement.parent
        if statement.parent is None:
            return
        run, above, below = self._run_around(statement, statement.parent)
        siblings = partner[statement.parent].children
        first = siblings.index(partner[above]) + 1 if above else 0
        last = siblings.index(partner[below]) if below else len(siblings)
        is_new = statement in self._alignment.new
        old, new = (siblings[first:last], run) if is_new else (run, siblings[first:last])
        inside = {inner for outer in (*old, *new) for inner in outer.walk()}
        if first > last or any(partner.get(inner, inner) not in inside for inner in inside):
            return
        if old and new:
            yield Way([self._replacement(old, new)], [*old, *new])
        elif len(new) > 1 and self._are_adjacent(new):
            yield Way([self._removal(new[0])._replace(end=extent(new[-1])[1])], new)
        elif len(old) > 1 and (insertion := self._insertion(old[0], old[-1])):
            yield Way([insertion], old)

    def _run_around(
        self, statement: Statement, parent: Statement
    ) -> tuple[list[Statement], Statement | None, Statement | None]:
        """The statement with its neighbours that came or went, and the two that enclose them."""
        siblings = parent.children
        at = siblings.index(statement)
        fixed = [
            place for place, other in enumerate(siblings) if self._stays(other) and place != at
        ]
        first = max((place + 1 for place in fixed if place < at), default=0)
        last = min((place for place in fixed if place > at), default=len(siblings))
        above = siblings[first - 1] if first else None
        return siblings[first:last], above, siblings[last] if last < len(siblings) else None

    def _are_adjacent(self, statements: Sequence[Statement]) -> bool:
        return len({statement.node.parent for statement in statements}) == 1

    def _stays(self, statement: Statement) -> bool:
        """Whether both versions have the statement in the same block."""
        partner = self._alignment.partner
        other = partner.get(statement)
        return bool(other and statement.parent and other.parent is partner.get(statement.parent))

    def _keeps_code(self, statement: Statement) -> bool:
        """A bare `return` may equal another by chance, so it does not count."""
        partner = self._alignment.partner
        return any(inner in partner and len(inner.words) > 1 for inner in statement.walk())

    def _replacement(self, old: Sequence[Statement], new: Sequence[Statement]) -> Splice:
        start, end = extent(new[0])[0], extent(new[-1])[1]
        text = self.old.excerpt(extent(old[0])[0], extent(old[-1])[1], self.new.indent_at(start))
        return Splice(start, end, text)

    def _removal(self, new: Statement) -> Splice:
        """A block or an `if` must keep some statement."""
        is_part = new.role is Role.ANNOTATION or new.role is Role.CASE or is_alternative(new)
        holder = new.node.parent
        is_in_block = holder and holder.type in self.new.source.language.vocabulary.blocks
        needs_filler = not is_part and (not is_in_block or self.new.snippets.nothing != b"{}")
        return Splice(*extent(new), self.new.snippets.nothing if needs_filler else b"")

    def _insertion(self, old: Statement, last: Statement | None = None) -> Splice | None:
        """Puts old statements back, beside the nearest one of their block that is still there."""
        partner = self._alignment.partner
        if old.parent not in partner:
            return None
        siblings = old.parent.children
        at = siblings.index(old)
        peers = [other for other in siblings if other is not old and self._stays(other)]
        peers = [other for other in peers if other.node.parent == old.node.parent] or peers
        above = [other for other in peers if siblings.index(other) < at]
        start, end = extent(old)[0], extent(last or old)[1]
        if is_alternative(old) or old.role is Role.ANNOTATION:
            holder = partner[old.parent]
            indent = self.new.indent_at(holder.node.start_byte)
            later = [partner[other] for other in peers if siblings.index(other) > at]
            later = [other for other in later if is_alternative(other)]
            is_first = old.role is Role.ANNOTATION
            place = (
                holder.node.start_byte if is_first else later[0].node.start_byte if later else None
            )
            text = self.old.excerpt(start, end, indent)
            if place is not None:
                return Splice(place, place, text + b"\n" + indent)
            gap = b" " if self.new.text_of(holder.node).endswith(b"}") else b"\n" + indent
            return Splice(holder.node.end_byte, holder.node.end_byte, gap + text)
        neighbours = [partner[above[-1]]] if above else partner[old.parent].children
        neighbour = next((other for other in neighbours if other.role is not Role.ANNOTATION), None)
        if neighbour is None:
            return None
        first, after = extent(neighbour)
        indent = self.new.indent_at(first)
        text = self.old.excerpt(start, end, indent)
        if above:
            return Splice(after, after, b"\n" + indent + text)
        return Splice(first, first, text + b"\n" + indent)


def _stretches(statement: Statement) -> list[tuple[int, int]]:
    """The offsets of each run of the statement's own tokens that no inner statement interrupts."""
    inner = [child.node.start_byte for child in statement.children]
    stretches: list[tuple[int, int]] = []
    is_open = False
    for token, word in zip(statement.tokens, statement.words, strict=True):
        if word == BLOCK:
            is_open = False
        elif is_open and not any(stretches[-1][1] <= start < token.start_byte for start in inner):
            stretches[-1] = stretches[-1][0], token.end_byte
        else:
            stretches.append((token.start_byte, token.end_byte))
            is_open = True
    return stretches
