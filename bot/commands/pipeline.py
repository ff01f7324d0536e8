"""The stages of `score`, from a change to its report. Read this file first.

    read the change -> compare -> estimate risk -> gather evidence -> rank -> word

`score.py` finds the change that the user means, and `bot/report/render` renders the report. The
first four stages read the repository, and the last two only what those have found. So test
results and coverage attach between `examine` and `report_on`, as `ChangeEvidence.tested`.
"""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from faultcast.bot.report.build import ReportFrame, build_report, model_info
from faultcast.bot.report.left_out import changes_test_files, skipped_files, unassessed_files
from faultcast.bot.report.schema import Report
from faultcast.bot.settings.schema import Settings
from faultcast.mining.evidence.gathering import gather_evidence, with_context
from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.records import Change
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.forking import meanwhile
from faultcast.mining.usage.change import ChangedCode
from faultcast.mining.usage.left_behind import left_behind
from faultcast.mining.usage.outside import with_public_breaks
from faultcast.models.ranker.checks import RankedChecks, rank_checks
from faultcast.models.scoring.comparison import compare_change
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.scoring.files import file_evidence
from faultcast.syntax.names.test_cases import holds_tests

_MANY_MEMBERS = 8  # changed functions, for which it pays to search on a second core
_RUNNERS_UP = 5  # folded checks that may lead a risky change, if more is known about them


class Revisions(Struct, frozen=True):
    """The commits that mark out a change."""

    base_tip: str  # the branch that it merges into, whose settings judge it
    base: str  # where it left that branch
    old_contents: str  # holds the files as they were; after a criss-cross, a merge of the bases
    head: str
    contents: str  # holds the files as changed; with uncommitted work, it comes after `head`


class ExaminedChange(Struct, frozen=True):
    revisions: Revisions
    settings: Settings
    frame: ReportFrame
    evidence: ChangeEvidence
    edits: Sequence[FileEdit]  # for coverage and `verify`, as is the scope
    scope: Scope
    commits: Change  # their messages say what the author meant to do


def examine(
    cursor: Cursor,
    traced: TracedChange,
    paths: Sequence[Patch],
    revisions: Revisions,
    settings: Settings,
) -> ExaminedChange:
    """`cursor` stands just before the change that it has read. `paths` are all that differ."""
    model, view = cursor.model, cursor.view(revisions.contents)

    comparison = compare_change(traced)
    assessment = cursor.assess(traced, comparison)
    find_left_behind = partial(
        left_behind,
        cursor.repository,
        view.scope,
        traced.edits,
        comparison.differences,
        base=revisions.old_contents,
        head=revisions.contents,
        base_tip=revisions.base_tip,
    )
    code = ChangedCode(
        cursor.repository, view.scope, traced.edits, revisions.old_contents, revisions.contents
    )
    with meanwhile(find_left_behind, len(comparison.members) >= _MANY_MEMBERS) as elsewhere:
        differences = tuple(with_public_breaks(code, comparison.differences))
        comparison = replace(comparison, differences=differences)
        files = file_evidence(model, assessment)
        differing = [patch.path for patch in paths]
        evidence = gather_evidence(view, traced, comparison, files, assessment.risk, differing)
        evidence = replace(evidence, differences=(*evidence.differences, *elsewhere()))

    frame = ReportFrame(
        revisions.base,
        revisions.head,
        is_uncommitted=revisions.contents != revisions.head,
        model=model_info(model, cursor.timeline.commits),
        levels=cursor.levels(),
        skipped=skipped_files(traced, view.scope, paths),
        unassessed=unassessed_files(traced, view.scope, paths, view.blobs),
        tests_changed=bool(traced.test_paths)
        or changes_test_files(view.scope, paths)
        or any(map(_adds_a_test, traced.edits)),
    )
    shown, folded, _ = _ranked(evidence, frame, settings)
    runners_up = [] if _is_low(evidence, frame) else folded[:_RUNNERS_UP]
    evidence = with_context(evidence, shown, runners_up, view, code)
    return ExaminedChange(
        revisions,
        settings,
        frame,
        evidence,
        traced.edits,
        view.scope,
        traced.change,
    )


def report_on(change: ExaminedChange) -> Report:
    """Ranks the checks, and puts everything in words."""
    frame, evidence = change.frame, change.evidence
    return build_report(frame, evidence, _ranked(evidence, frame, change.settings))


def _adds_a_test(edit: FileEdit) -> bool:
    """A test may stand among the production code, as is usual in Rust."""
    written = b"".join(hunk.new.code for hunk in edit.hunks)
    return holds_tests(edit.patch.path, written)


def _ranked(evidence: ChangeEvidence, frame: ReportFrame, settings: Settings) -> RankedChecks:
    return rank_checks(evidence, is_low=_is_low(evidence, frame), is_muted=settings.is_muted)


def _is_low(evidence: ChangeEvidence, frame: ReportFrame) -> bool:
    return frame.levels.level(evidence.risk) == "low"
