"""Finds what an edit changes in each member of its file."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from faultcast.mining.checks import idioms
from faultcast.mining.checks.additions import additions, reorderings
from faultcast.mining.checks.findings import Finding
from faultcast.mining.checks.removals import removals
from faultcast.mining.checks.rewrites import rewrite
from faultcast.mining.checks.surroundings import Surroundings, plain_words, shape_of
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.syntax.alignment import Alignment, align
from faultcast.mining.syntax.members import MemberChanges, changed_members
from faultcast.mining.syntax.statements import Role, Statement

_MAX_MEMBERS = 60  # of one file that are compared


@dataclass(frozen=True)
class Comparison:
    """One member that is in both versions of the file."""

    alignment: Alignment
    findings: list[Finding]


def compare_edits(
    edits: Sequence[FileEdit], all_edits: Sequence[FileEdit]
) -> list[list[Comparison]]:
    """`edits` are those of the change's `all_edits` that are worth parsing."""
    around, changes = Surroundings(all_edits), []
    for edit in edits:
        changes.append(members := MemberChanges([], [], []))
        with suppress(RecursionError):  # such a file is still scored from its lines
            if edit.tokens_differ and edit.patch.old_blob and edit.patch.blob:
                changes[-1] = members = changed_members(edit)
            for side, shapes in ((members.added, around.arrived), (members.removed, around.left)):
                shapes.update(
                    shape_of(it) for each in side[:_MAX_MEMBERS] for it in each.statement.walk()
                )
    return [
        list(_EditComparer(edit, around).compare(own))
        for edit, own in zip(edits, changes, strict=True)
    ]


@dataclass(frozen=True)
class _EditComparer:
    edit: FileEdit
    around: Surroundings

    def compare(self, members: MemberChanges) -> Iterator[Comparison]:
        for old, new in members.pairs[:_MAX_MEMBERS]:
            with suppress(RecursionError):
                if not (old.node.has_error or new.node.has_error) or old.body:
                    found = align(old.statement, new.statement, plain_words)
                    yield Comparison(found, list(self._findings(found)))

    def _findings(self, found: Alignment) -> Iterator[Finding]:
        around, vocabulary = self.around, self.edit.language.vocabulary
        added = [it for it in found.added if not _is_quiet(it)]
        removed = [it for it in found.removed if not _is_quiet(it)]
        newest = [*added, *(new for _, new in found.changed)]
        oldest = [*removed, *(old for old, _ in found.changed)]
        # Statements may have gone into a new function, or come from one that is gone.
        extracts = any(around.calls_declared(it.words, new=True) for it in newest)
        inlines = any(around.calls_declared(it.words, new=False) for it in oldest)
        went = {it for it in oldest if extracts and around.arrived[shape_of(it)]}
        came = {it for it in newest if inlines and around.left[shape_of(it)]}
        went |= {it for it in removed if not _overlaps(it, self._removed_lines)}
        came |= {it for it in added if not _overlaps(it, self._written_lines)}
        came |= {it for it in newest if went and around.calls_declared(it.words, new=True)}
        went |= {it for it in oldest if came and around.calls_declared(it.words, new=False)}
        renamed = (
            {
                statement
                for old in removed
                for new in added
                if around.only_renames(plain_words(old), plain_words(new))
                for statement in (old, new)
            }
            if len(removed) * len(added) < 400
            else set()
        )
        yield from removals(found, [it for it in removed if it not in went and it not in renamed])
        yield from additions(found, [it for it in added if it not in came and it not in renamed])
        yield from reorderings(found)
        locals_moved = _extracted_values(found)
        for old, new in found.changed:
            is_silent = (
                _is_quiet(new) or old in went or new in came or _inlined(old, new, locals_moved)
            )
            if not is_silent and (finding := rewrite(old, new, around, vocabulary)):
                yield finding

    @cached_property
    def _removed_lines(self) -> set[int]:
        return {line + 1 for line, _ in self.edit.removed}

    @cached_property
    def _written_lines(self) -> set[int]:
        return set(self.edit.written_lines)


def _overlaps(statement: Statement, lines: set[int]) -> bool:
    return not lines.isdisjoint(range(statement.start, statement.end + 1))


def _is_quiet(statement: Statement) -> bool:
    above = (it for it in statement.ancestors() if it.role is Role.PLAIN)
    return not statement.words or any(map(idioms.is_logging, (statement, *above)))


def _extracted_values(found: Alignment) -> dict[bytes, bytes]:
    """The variables that the change adds or drops, each with the code of its value."""
    old, new = (dict(filter(None, map(_assignment, side))) for side in (found.old, found.new))
    return {name: value for name, value in (old | new).items() if (name in old) != (name in new)}


def _assignment(statement: Statement) -> tuple[bytes, bytes] | None:
    words = [word for word in plain_words(statement) if word != b";"]
    at = next((at for at, word in enumerate(words) if word in (b"=", b":=")), 0)
    if not at or statement.role is not Role.PLAIN:
        return None
    return words[words.index(b":") - 1 if b":" in words[:at] else at - 1], b"".join(words[at + 1 :])


def _inlined(old: Statement, new: Statement, values: dict[bytes, bytes]) -> bool:
    """Whether the two are the same once those variables are spelled out."""
    one, other = (
        b"".join(values.get(word, word) for word in plain_words(it)).translate(None, b"()")
        for it in (old, new)
    )
    return not values.keys().isdisjoint((*old.words, *new.words)) and one == other
