"""Functions, fields, types and top-level statements that came, went or changed places."""

import re
from collections.abc import Iterator
from itertools import pairwise

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.accounting import member_findings
from faultcast.syntax.differences.findings import Finding, Told, only_moved, told
from faultcast.syntax.differences.member_pair import pair_members
from faultcast.syntax.differences.moves import only_took_over
from faultcast.syntax.differences.prototypes import (
    is_prototype_of_lone_function,
    keeps_its_prototype,
)
from faultcast.syntax.differences.records import Harmless, Kind, Trait, described
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.vocabulary import kinds
from faultcast.syntax.structure.expressions import INERT
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import last_line
from faultcast.syntax.structure.members import Member, MemberChanges
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import Role

# The compilers of Go and Rust resolve these wherever they stand.
_IN_ANY_ORDER = kinds(
    "const_declaration type_declaration const_item static_item mod_item type_item"
)


def lone_members(
    file: FileDiff, changes: MemberChanges, around: Surroundings
) -> Iterator[tuple[Member, Finding]]:
    """A type's finding covers the members inside it."""
    for is_new, members in ((False, changes.removed), (True, changes.added)):
        covered_to = 0
        for member in members:
            if member.node.end_byte <= covered_to or member.statement.is_garbled:
                continue
            covered_to = member.node.end_byte
            if _is_unread_in_other_version(file, member, is_new):
                continue
            statement = member.statement
            old, new = (None, statement) if is_new else (statement, None)
            answer = _answer(file, member, around, is_new)
            yield member, Finding(answer, old, new)


def _is_unread_in_other_version(file: FileDiff, member: Member, is_new: bool) -> bool:
    """Whether the member stands there too, on edited lines that the grammar could not read."""
    other = file.before if is_new else file.after
    unread = (other.lines[line - 1].strip() for line in file.masked_lines[not is_new])
    return any(line.rstrip(b",; ") == member.text.rstrip(b",; ") for line in unread)


def _answer(file: FileDiff, member: Member, around: Surroundings, is_new: bool) -> Told | Harmless:
    statement, name = member.statement, member.name
    if idioms.is_test(statement):
        return Harmless.TEST
    first, last = member.lines.start, member.node.end_point[0] + 1
    untraced = file.written if is_new else file.removed
    is_header = statement.role is Role.HEADER
    namesakes = around.namesakes(member, not is_new) if member.function else []
    if len(namesakes) > max(1, len(around.namesakes(member, is_new))):
        return _new_or_deleted(file, member, is_new)  # each platform now has a version of its own
    if member.function and only_took_over(member, around, is_new=is_new):
        return Harmless.MOVED
    if other := around.counterpart(member, is_new):
        return _moved_function(file, member, other, around, is_new)
    if is_header and not any(first <= line <= last for line in untraced):
        return Harmless.MOVED
    if any(other.owner == member.owner for other in namesakes):
        pattern = "namesake new" if is_new else "namesake gone"
        return told(Kind.NEW_CODE if is_new else Kind.DELETED_CODE, pattern, quoted(statement))
    if is_header:
        return _new_or_deleted(file, member, is_new)
    if is_prototype_of_lone_function(member, around, is_new=is_new):
        return Harmless.MOVED  # the function's own finding tells what became of its body
    if idioms.does_nothing(statement):
        return Harmless.SAME_LOGIC
    if idioms.is_logging(statement):
        return Harmless.LOGGING
    if name in around.named_values:
        return Harmless.NAMED_VALUE
    is_declaration = statement.is_declaration or idioms.only_declares(statement)
    if is_declaration or statement.target or INERT in statement.words[1:2]:
        return told(Kind.DECLARATION_CHANGED, "new" if is_new else "gone", quoted(statement))
    if statement.is_directive:
        return told(Kind.CODE_CHANGED, "new" if is_new else "gone", quoted(statement))
    if is_new:
        return told(Kind.STATEMENT_ADDED, "new", quoted(statement))
    return told(Kind.STATEMENT_REMOVED, "gone", quoted(statement))


def _new_or_deleted(file: FileDiff, member: Member, is_new: bool) -> Told:
    """Another class, or a build for another platform, may have a function with the same header."""
    statement, other_version = member.statement, file.before if is_new else file.after
    kind, pattern = (Kind.NEW_CODE, "new") if is_new else (Kind.DELETED_CODE, "gone")
    is_named_there = re.search(rb"\b%b\b" % re.escape(member.name), other_version.text)
    if member.function and member.owner and member.overrides and not is_named_there:
        return Told(kind, described(f"override {pattern}", quoted(statement)), Trait.OVERRIDE)
    untraced = set(file.written if is_new else file.removed)
    edited = file.changed_lines[is_new].intersection(
        range(member.lines.start, last_line(member.node) + 1)
    )
    has_mostly_moved = 2 * len(edited & untraced) < len(edited)
    if is_named_there or has_mostly_moved:  # it may be an overload, or stand in another place
        pattern = "written" if is_new else "taken out"
    return told(kind, pattern, quoted(statement))


def _moved_function(
    file: FileDiff, member: Member, other: Member, around: Surroundings, is_new: bool
) -> Told | Harmless:
    """What changed on the way is told where the function arrives, unless that file is new."""
    arrives_in_old_file = not is_new and any(other in each.added for each in around.changes)
    if arrives_in_old_file or member.text == other.text:
        return Harmless.MOVED
    old, new = (other, member) if is_new else (member, other)
    pair = pair_members(file, old, new, around, imported=set())
    findings = member_findings(pair, around) if pair else []
    if keeps_its_prototype(old, new, around):
        findings = [finding for finding in findings if finding.old is not old.statement]
    answers = [finding.answer for finding in findings]
    edit = next((answer for answer in answers if isinstance(answer, Told)), None)
    if pair and edit is None:
        return Harmless.MOVED
    name = new.name.decode(errors="replace")
    if edit is None:
        return only_moved(name)
    return told(edit.kind, "moved and edited", name, edit.description)


def reordered_members(file: FileDiff, changes: MemberChanges) -> Iterator[tuple[Member, Finding]]:
    """Functions, types and constants may stand in any order. Fields and statements may not."""
    # A member that was paired with one of another name may be no version of it.
    edited = [(old, new) for old, new in changes.pairs if old.name == new.name]
    kept = sorted([*changes.unchanged, *edited], key=lambda pair: pair[1].node.start_byte)
    for (old, new), (next_old, next_new) in pairwise(kept):
        if old.node.start_byte < next_old.node.start_byte:
            continue
        is_touched = not file.changed_lines[True].isdisjoint(new.lines)
        before, after = (old, new) if is_touched else (next_old, next_new)
        answer: Told | Harmless = Harmless.MOVED
        if not (after.function or after.body or after.node.type in _IN_ANY_ORDER):
            first, second = quoted(new.statement), quoted(next_new.statement)
            answer = told(Kind.CODE_CHANGED, "stands before", first, second)
        yield after, Finding(answer, before.statement, after.statement)
