"""Finds what an edit changes in each member of its file."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.additions import additions
from faultcast.syntax.differences.findings import Finding
from faultcast.syntax.differences.member_pair import MemberPair, pair_members
from faultcast.syntax.differences.moves import moved_statements, note_loose
from faultcast.syntax.differences.order import reorderings
from faultcast.syntax.differences.removals import removals
from faultcast.syntax.differences.rewrites import redeclarations, rewrite
from faultcast.syntax.differences.signatures import note_signature
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.members import MemberChanges, changed_members
from faultcast.syntax.structure.statements import Role, Statement

_MAX_MEMBERS, _MAX_ALL_MEMBERS = 60, 150  # that are compared, of one file and of the change


@dataclass(frozen=True)
class Comparison:
    """One member that is in both versions of the file."""

    alignment: Alignment
    findings: list[Finding]


def compare_edits(
    edits: Sequence[FileDiff], all_edits: Sequence[FileDiff]
) -> list[list[Comparison]]:
    """`edits` are those of the change's `all_edits` that are worth parsing.

    Code that is nested too deeply has no findings, and is still scored from its lines.
    """
    changes = list(map(_changed_members, edits))
    around = Surroundings(all_edits, changes)
    # A member is judged only when all are aligned, since code may move between them.
    aligned, room = [], _MAX_ALL_MEMBERS
    for edit, members in zip(edits, changes, strict=True):
        aligned.append(list(islice(_aligned(edit, members, around), room)))
        room -= len(aligned[-1])
    return [list(_compared(*each, around)) for each in zip(edits, aligned, strict=True)]


def _changed_members(edit: FileDiff) -> MemberChanges:
    with suppress(RecursionError):
        if edit.tokens_differ and not (edit.is_new or edit.is_deleted):
            return changed_members(edit)
    return MemberChanges([], [], [])


def _aligned(edit: FileDiff, members: MemberChanges, around: Surroundings) -> Iterator[MemberPair]:
    imports = (text for hunk in edit.hunks for _, text in (*hunk.old.imports, *hunk.new.imports))
    imported = set(re.findall(rb"\w+", b" ".join(imports)))
    for old, new in members.pairs[:_MAX_MEMBERS]:
        with suppress(RecursionError):
            # A macro may trouble the grammar in both versions. A new error garbles the member.
            is_sound = old.body or old.node.has_error == new.node.has_error
            if is_sound and (pair := pair_members(old, new, around, imported)):
                note_signature(pair, around)
                note_loose(pair, around)
                yield pair


def _compared(
    edit: FileDiff, members: list[MemberPair], around: Surroundings
) -> Iterator[Comparison]:
    removed = set(edit.removed)
    written = set(edit.written)
    for pair in members:
        with suppress(RecursionError):
            findings = _findings(edit, pair, around, removed, written)
            yield Comparison(pair.found, list(filter(_is_parsed, findings)))


def _findings(
    edit: FileDiff, pair: MemberPair, around: Surroundings, removed: set[int], written: set[int]
) -> Iterator[Finding]:
    found, moved = pair.found, moved_statements(pair, around)

    def is_news(statement: Statement, lines: set[int]) -> bool:
        """A line that is not among `lines` was traced to another place."""
        is_traced = lines.isdisjoint(range(statement.start, statement.end + 1))
        if (
            statement in moved
            or is_traced
            or _is_quiet(statement)
            or pair.is_in_lone_lambda(statement)
        ):
            return False
        return not pair.reach.is_settled(statement)

    gone = [it for it in found.removed if is_news(it, removed)]
    fresh = [it for it in found.added if is_news(it, written)]
    yield from removals(pair, gone, fresh)
    yield from additions(pair, fresh)
    yield from reorderings(pair)
    yield from redeclarations(found)
    for old, new in found.changed:
        is_silent = new in moved or (_is_quiet(old) and _is_quiet(new))
        if not is_silent and (finding := rewrite(old, new, pair, around, edit.after)):
            yield finding


def _is_parsed(finding: Finding) -> bool:
    return not any(it.node.has_error for it in (finding.old, finding.new) if it)


def _is_quiet(statement: Statement) -> bool:
    above = (it for it in statement.ancestors() if it.role is Role.PLAIN)
    return not statement.words or any(map(idioms.is_logging, (statement, *above)))
