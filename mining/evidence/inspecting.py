"""Joins what a change does to each function with what happened to that function before."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from faultcast.mining.evidence.copies import Made, missed_copies
from faultcast.mining.evidence.places import line_now, line_of, span_around
from faultcast.mining.lines.edits import CodeLine, FileEdit
from faultcast.mining.support.times import DAY
from faultcast.mining.timeline.function_past import PastEdit, function_past
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.comparing import compare_edits
from faultcast.syntax.differences.findings import Finding, Kind
from faultcast.syntax.structure.alignment import Alignment
from faultcast.syntax.structure.functions import first_line, function_around, last_line
from faultcast.syntax.structure.quoting import quote
from faultcast.syntax.structure.statements import Role, Statement

MAX_FILES = 25  # that are parsed
MAX_PASTS = 16  # functions whose past is read
_MAX_FINDINGS = 12  # in one member
_DISTINCTIVE = 10  # the length of a line that shows who wrote it
_UNKNOWN_AGE = 3650.0


@dataclass
class ChangedMember:
    """A function, field or type header that was there before."""

    edit: FileEdit
    function: str | None
    alignment: Alignment
    past: list[PastEdit] = field(default_factory=list)
    users: int = 0  # neighbouring files that call it

    @property
    def fixes(self) -> list[PastEdit]:
        return [each for each in self.past if each.is_fix and not each.created]


class CheckFeatures(NamedTuple):
    words_changed: int
    follows_declaration: bool
    span_lines: int  # changed lines in the span
    span_share: float  # of the change's changed lines in old files
    depth: int
    in_loop: bool
    member_statements: int
    member_changed: int
    member_branches_changed: int
    member_findings: int
    place_in_member: int
    is_function: bool
    past_edits: int
    past_fixes: int
    line_age_days: float
    line_from_fix: bool
    users: int


@dataclass(frozen=True)
class Check:
    kind: Kind
    text: str
    member: ChangedMember
    path: str
    start: int
    end: int
    function: str | None
    fix: int | None  # the change that wrote the old code, if it was a fix
    features: CheckFeatures


@dataclass(frozen=True)
class Inspection:
    members: list[ChangedMember]
    checks: list[Check]  # in no order, and with none left out


def inspect(
    view: RepositoryView, edits: Sequence[FileEdit], all_edits: Sequence[FileEdit]
) -> Inspection:
    """`edits` come riskiest first."""
    edits = [it for it in edits if it.tokens_differ and it.patch.old_blob and it.patch.blob][
        :MAX_FILES
    ]
    neighbours = cache(view.neighbours)
    total = sum(len(it.written) + len(it.removed) for it in edits)
    members, checks, made = [], [], []
    diffs = [[edit.as_diff() for edit in group] for group in (edits, all_edits)]
    for edit, comparisons in zip(edits, compare_edits(*diffs), strict=True):
        changed = sorted({*edit.written_lines, *(line_now(edit, it + 1) for it, _ in edit.removed)})
        for comparison in sorted(comparisons, key=lambda it: -len(it.findings)):
            if not (found := comparison.alignment).new or not _changes_code(edit, found):
                continue
            function = function_around(_declared(found.new[0]), edit.language.vocabulary)
            members.append(
                member := ChangedMember(edit, function.name if function else None, found)
            )
            if len(members) <= MAX_PASTS:
                _read_past(view, member)
                call = f"{member.function}(".encode()
                member.users = (
                    sum(call in text for text in neighbours(edit.patch.old_path).values())
                    if function
                    else 0
                )
            own = comparison.findings[:_MAX_FINDINGS]
            checks += [_check(view, member, own, it, changed, total) for it in own]
            made += [Made(edit, found, it) for it in own]
    return Inspection(members, [*checks, *_copy_checks(made, checks, edits, neighbours)])


def _declared(header: Statement) -> Node:
    """A node inside the function that a member declares, since a wrapper may come first."""
    body = [it for it in header.children if it.role is not Role.ANNOTATION]
    return (body[0].node.parent if body else None) or header.node


def _changes_code(edit: FileEdit, found: Alignment) -> bool:
    return bool(
        _keys_in(edit.removed, found.old[0], whole=True)
        or _keys_in(edit.written, found.new[0], whole=True)
        or found.moved
    )


def _keys_in(lines: Sequence[CodeLine], statement: Statement, *, whole: bool) -> set[bytes]:
    end = (
        last_line(statement.node)
        if whole and (statement.children or not statement.has_body)
        else statement.end
    )
    start = min([first_line(statement.node), *(it.start for it in statement.children[:1])])
    inside = lines[bisect_left(lines, (start - 1,)) : bisect_left(lines, (end,))]
    return {key for _, key in inside}


def _read_past(view: RepositoryView, member: ChangedMember) -> None:
    edit, header = member.edit, member.alignment.old[0]
    function = function_around(_declared(header), edit.language.vocabulary)
    if function or header.role is not Role.HEADER:
        line = function.name_line if function else header.start
        member.past = function_past(view, edit.before, edit.patch.old_path, line)


def _check(
    view: RepositoryView,
    member: ChangedMember,
    findings: list[Finding],
    finding: Finding,
    changed: list[int],
    total: int,
) -> Check:
    edit, found = member.edit, member.alignment
    line, whole = line_of(edit, finding), found.new[0].node
    start, end = span_around(changed, line, min(line, first_line(whole)), last_line(whole))
    statement = finding.new or finding.old
    assert statement
    old_keys = (
        _keys_in(edit.removed, finding.old, whole=finding.new is None) if finding.old else set()
    )
    writer = _writer(member.past, {key for key in old_keys if len(key) >= _DISTINCTIVE})
    fix = writer if writer and writer.is_fix and not writer.created else None
    kind, text = finding.kind, finding.text
    if fix:
        new_keys = _keys_in(edit.written, finding.new, whole=False) if finding.new else set()
        is_undone = new_keys <= fix.removed if new_keys else not fix.removed
        kind = Kind.FIX_UNDONE if is_undone else kind
        cited = cite(view, fix.change)
        text += f" That undoes {cited}." if is_undone else f" The old code came from {cited}."
    timeline, above = view.timeline, [it.role for it in statement.ancestors()]
    age = timeline.elapsed[view.before - 1] - timeline.elapsed[writer.change] if writer else None
    edited = [*found.added, *found.removed, *(new for _, new in found.changed)]
    span_lines = bisect_right(changed, end) - bisect_left(changed, start)
    features = CheckFeatures(
        finding.words_changed,
        finding.follows_declaration,
        span_lines,
        span_lines / max(1, total),
        len(above),
        Role.LOOP in above,
        len(found.old),
        len(edited),
        sum(it.role in (Role.IF, Role.LOOP, Role.CASE) for it in edited),
        len(findings),
        findings.index(finding),
        member.function is not None,
        sum(it.is_recent for it in member.past),
        len(member.fixes),
        _UNKNOWN_AGE if age is None else age / DAY,
        fix is not None,
        member.users,
    )
    inner = function_around(finding.new.node, edit.language.vocabulary) if finding.new else None
    name = inner.name if inner else member.function
    return Check(
        kind, text, member, edit.patch.path, start, end, name, fix.change if fix else None, features
    )


def cite(view: RepositoryView, change: int) -> str:
    subject = view.subject(change)
    return f"fix {quote(view.timeline.commits[change][:7])}" + (
        f", {quote(subject)}" if subject else ""
    )


def _writer(past: list[PastEdit], keys: set[bytes]) -> PastEdit | None:
    """The latest change that wrote one of these lines."""
    return next((each for each in past if not each.added.isdisjoint(keys)), None)


def _copy_checks(
    made: list[Made],
    checks: list[Check],
    edits: Sequence[FileEdit],
    neighbours: Callable[[str], Mapping[str, bytes]],
) -> Iterator[Check]:
    changed = {edit.patch.path: edit.after.lines for edit in edits}
    for place, finding in missed_copies(made, changed, neighbours):
        own = checks[made.index(place)]
        features = own.features._replace(words_changed=finding.words_changed)
        yield replace(own, kind=Kind.COPY_MISSED, text=finding.text, fix=None, features=features)
