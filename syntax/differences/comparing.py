"""Compares the two versions of each file of a change. This is where to start reading.

1. The members that an edit touches are paired, and their statements lined up.
2. `accounting` gives each statement that differs a finding, and `lone_members` each other member.
3. `imports` and `remaining_lines` account for every changed line that is left.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256

from faultcast.syntax.differences.accounting import member_findings
from faultcast.syntax.differences.findings import Finding
from faultcast.syntax.differences.imports import account_for_imports
from faultcast.syntax.differences.lone_members import lone_members, reordered_members
from faultcast.syntax.differences.member_pair import MemberPair, pair_members
from faultcast.syntax.differences.merging import merged
from faultcast.syntax.differences.moves import note_loose
from faultcast.syntax.differences.novelty import Novelty
from faultcast.syntax.differences.placing import FileLedger
from faultcast.syntax.differences.records import (
    ChangedMember,
    Comparison,
    Difference,
    Harmless,
    Kind,
    Lines,
    described,
)
from faultcast.syntax.differences.remaining_lines import (
    account_for_broken_file,
    account_for_remaining_lines,
    account_for_telling_layout,
)
from faultcast.syntax.differences.signatures import note_signature
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import function_around
from faultcast.syntax.structure.members import Member, MemberChanges, changed_members
from faultcast.syntax.structure.statements import Role

MAX_FILES = 50
MAX_MEMBERS = 300  # in all files together
MAX_HUNKS = 1000  # in one file
MAX_EDITED_BYTES = 400_000  # of code in the hunks of all files together


def compare(files: Sequence[FileDiff]) -> Comparison:
    """New files get no differences. They only show where code moved."""
    edited = [file for file in files if not (file.is_new or file.is_deleted)]
    differing = [file for file in edited if file.tokens_differ]
    differing.sort(key=lambda file: -len(file.written) - len(file.removed))
    changes = dict(_changed_members(differing))
    around = Surroundings(files, list(changes.values()))
    # A member is judged only when all are lined up, since code may move between them.
    pairs = {file: list(_lined_up(file, changes[file], around)) for file in changes}
    ledgers = [FileLedger(file) for file in changes]
    novelty = Novelty(around)
    members = [
        member for ledger in ledgers for member in _judge(ledger, pairs[ledger.file], novelty)
    ]
    for ledger in ledgers:
        _account_for_the_rest(ledger, changes[ledger.file], around)
    ledgers += [_same_file(file) for file in edited if not file.tokens_differ]
    differences = [difference for ledger in ledgers for difference in merged(ledger.differences)]
    deleted = (file for file in files if file.is_deleted and file.removed)
    return Comparison(
        (*differences, *map(_deletion, deleted)),
        tuple(members),
        tuple(file.path for file in differing if file not in changes),
    )


def _changed_members(files: Sequence[FileDiff]) -> Iterator[tuple[FileDiff, MemberChanges]]:
    """Leaves out the files past the limits, and those that are nested too deeply."""
    room, bytes_left = MAX_MEMBERS, MAX_EDITED_BYTES
    for file in [file for file in files if len(file.hunks) <= MAX_HUNKS][:MAX_FILES]:
        edited = sum(len(hunk.old.code) + len(hunk.new.code) for hunk in file.hunks)
        if edited > bytes_left or file.before.is_cut_off or file.after.is_cut_off:
            continue
        bytes_left -= edited
        with suppress(RecursionError):
            is_broken = file.new_error_line is not None
            changes = MemberChanges([], [], [], []) if is_broken else changed_members(file)
            size = len(changes.pairs) + (len(changes.added) + len(changes.removed)) // 4
            if size <= room:
                room -= size
                yield file, changes


def _lined_up(file: FileDiff, changes: MemberChanges, around: Surroundings) -> Iterator[MemberPair]:
    imports = (text for hunk in file.hunks for _, text in (*hunk.old.imports, *hunk.new.imports))
    imported = set(re.findall(rb"\w+", b" ".join(imports)))
    for is_new, members in ((False, changes.removed), (True, changes.added)):
        for member in members:
            with suppress(RecursionError):
                note_loose(member, member.statement.walk(), around, is_new=is_new)
    for old, new in changes.pairs:
        with suppress(RecursionError):
            # A macro may trouble the grammar in both versions. A new error garbles the member.
            is_sound = old.body or old.node.has_error == new.node.has_error
            if is_sound and (pair := pair_members(file, old, new, around, imported)):
                found = pair.found
                note_signature(pair, around)
                around.named_values |= pair.constants_for_literals()
                note_loose(old, found.removed, around, is_new=False)
                rewritten = (statement for _, statement in found.changed)
                note_loose(new, (*found.added, *rewritten), around, is_new=True)
                yield pair


def _judge(
    ledger: FileLedger, pairs: Sequence[MemberPair], novelty: Novelty
) -> Iterator[ChangedMember]:
    for pair in pairs:
        with suppress(RecursionError):
            findings = list(map(novelty.weighed, member_findings(pair, novelty.around)))
            member = _as_record(pair)
            unread = {each for each in (*pair.found.old, *pair.found.new) if each.is_garbled}
            for finding in findings:
                if _is_parsed(finding, pair.file):
                    ledger.add_finding(finding, pair.new, member)
                elif finding.is_told:
                    unread.update(filter(None, (finding.old, finding.new)))
            ledger.understand(pair.old, pair.new)
            for lines, side in zip(
                ledger.understood, (pair.found.old, pair.found.new), strict=True
            ):
                lines.difference_update(*(each.own_lines for each in side if each in unread))
            if any(finding.is_told for finding in findings):
                yield member


def _is_parsed(finding: Finding, file: FileDiff) -> bool:
    """A statement that seems to be gone, or new, may only be one that the grammar cannot read."""
    old, new = finding.old, finding.new
    for side, masked in zip((old, new), file.masked_lines, strict=True):
        if side and (side.is_garbled or not masked.isdisjoint(side.own_lines)):
            return False
    if old and not new:
        return file.line_now(old.start) not in file.masked_lines[True]
    return bool(old) or new is None or new.start not in map(file.line_now, file.masked_lines[False])


def _as_record(pair: MemberPair) -> ChangedMember:
    found, vocabulary = pair.found, pair.file.language.vocabulary
    old, new = (
        function_around(member.function, vocabulary)
        if member.function and _is_one_function(member)
        else None
        for member in (pair.old, pair.new)
    )
    return ChangedMember(
        pair.file.path,
        function=new.name if new else None,
        old_line=old.name_line if old else found.old[0].start,
        has_own_past=bool(old) or found.old[0].role is not Role.HEADER,
    )


def _is_one_function(member: Member) -> bool:
    """An object is one member, which must not be named after a method of its own."""
    holder = member.function.parent if member.function else None
    if holder and holder.type in ("pair", "object"):
        return False
    start = member.function.start_byte if member.function else 0
    inner = (each for each in member.statement.children if each.role is not Role.ANNOTATION)
    return all(each.node.end_byte > start for each in inner)


def _account_for_the_rest(ledger: FileLedger, changes: MemberChanges, around: Surroundings) -> None:
    file = ledger.file
    if file.new_error_line:
        account_for_broken_file(ledger, file.new_error_line)
        return
    with suppress(RecursionError):
        for old, new in changes.unchanged:
            ledger.understand(old, new)
        for member, finding in (
            *lone_members(file, changes, around),
            *reordered_members(file, changes),
        ):
            ledger.add_finding(finding, member, None)
    account_for_imports(ledger, around)
    account_for_remaining_lines(ledger)
    account_for_telling_layout(ledger)


def _deletion(file: FileDiff) -> Difference:
    """For a deleted file whose code has not all moved to other files."""
    length = sum(len(hunk.old.keys) for hunk in file.hunks)
    identity = sha256(ascii(file.path).encode()).hexdigest()[:16]
    description = described("file gone", length)
    return Difference(
        Kind.DELETED_CODE, file.path, 1, 1, None, description, old=Lines(1, length), id=identity
    )


def _same_file(file: FileDiff) -> FileLedger:
    """For a file whose two versions the grammar found to be the same."""
    ledger, nothing = FileLedger(file), Difference(Kind.CODE_CHANGED, file.path, 0, 0)
    # Wrapping lines anew can carry a word from one hunk to the next.
    old, new = (
        Counter(word for side in sides for word in re.findall(rb"\w+", side.code))
        for sides in ([hunk.old for hunk in file.hunks], [hunk.new for hunk in file.hunks])
    )
    fresh = set(new - old) if old - new else set()
    for hunk in file.hunks:
        is_renamed = not fresh.isdisjoint(re.findall(rb"\w+", hunk.new.code))
        reason = Harmless.RENAMED if is_renamed else Harmless.LAYOUT
        ledger.add(nothing, reason, [hunk.code_lines(is_new=is_new) for is_new in (False, True)])
    return ledger
