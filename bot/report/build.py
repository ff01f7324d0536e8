"""Words the record of a change's evidence as a report."""

from collections.abc import Sequence

from msgspec import Struct

from faultcast.bot.report import schema
from faultcast.bot.report.sentences.reasons import reasons_for
from faultcast.bot.report.sentences.wording import check_text, in_words
from faultcast.mining.evidence.record import ChangeEvidence, FileEvidence
from faultcast.mining.features.table import COLUMN
from faultcast.mining.support.output import printable
from faultcast.models.ranker.checks import RankedChecks
from faultcast.models.ranker.levels import Levels
from faultcast.models.storage.loading import Model
from faultcast.syntax.differences.records import Description, Difference

_NOT_COMPARED = "past the limits of the comparison; only its risk is known"


class ReportFrame(Struct, frozen=True):
    """What a report says besides the evidence: which change it is, and what was left out."""

    base: str
    head: str
    is_uncommitted: bool
    model: schema.ModelInfo
    levels: Levels
    skipped: Sequence[schema.SkippedFile]
    unassessed: Sequence[schema.Unassessed]
    tests_changed: bool


def build_report(
    frame: ReportFrame, evidence: ChangeEvidence, ranked: RankedChecks
) -> schema.Report:
    not_compared = [
        schema.Unassessed(path=printable(path), reason=_NOT_COMPARED, is_code=True)
        for path in evidence.not_compared
    ]
    return schema.Report(
        base=frame.base,
        head=frame.head,
        risk=evidence.risk,
        level=frame.levels.level(evidence.risk),
        usual_risk=frame.levels.usual,
        model=frame.model,
        files=[
            _file(file, rank, frame.levels, evidence) for rank, file in enumerate(evidence.files, 1)
        ],
        skipped=list(frame.skipped),
        tests_changed=frame.tests_changed,
        missing_companions=[
            schema.MissingCompanion(
                path=printable(path), companion=printable(other), together=together, changes=changes
            )
            for path, other, together, changes in evidence.missing_companions
        ],
        checks=[_check(check, evidence, is_shown=True) for check in ranked.above_fold],
        other_checks=[
            *(_check(check, evidence) for check in ranked.folded),
            *(_check(check, evidence, is_muted=True) for check in ranked.muted),
        ],
        quiet=[
            schema.QuietEdit(
                path=printable(edit.path), start=edit.start, end=edit.end, reason=edit.harmless
            )
            for edit in evidence.differences
            if edit.harmless
        ],
        tests=[
            schema.TestToRun(path=printable(path), why=in_words(why))
            for path, why in evidence.tests
        ],
        unassessed=[*frame.unassessed, *not_compared],
        usually_tested=evidence.is_usually_tested,
        uncommitted=frame.is_uncommitted,
    )


def model_info(model: Model, commits: Sequence[str]) -> schema.ModelInfo:
    """`commits` are those of the changes so far, oldest first."""
    manifest = model.manifest
    return schema.ModelInfo(
        kind=manifest.kind,
        trained_until=manifest.trained_until,
        trained_until_time=manifest.trained_until_time,
        changes_since=model.changes_since_training(commits),
        validation=manifest.validation,
    )


def _file(
    file: FileEvidence, rank: int, levels: Levels, evidence: ChangeEvidence
) -> schema.FileReport:
    return schema.FileReport(
        path=printable(file.path),
        rank=rank,
        risk=file.risk,
        level=levels.level(file.risk),
        lines_added=file.lines_added,
        lines_deleted=file.lines_deleted,
        is_new=bool(file.features[COLUMN["is_new"]]),
        scores=dict(file.scores),
        places=dict(file.places),
        reasons=reasons_for(file, evidence),
        hotspots=[
            schema.Hotspot(start=spot.start, end=spot.end, method=spot.function)
            for spot in file.hotspots
        ],
    )


def _check(
    check: Difference, evidence: ChangeEvidence, *, is_shown: bool = False, is_muted: bool = False
) -> schema.Check:
    assert isinstance(check.description, Description)
    origin = evidence.origins.get(check.id)
    # Where the tests have answered, the answer says more than names and history can.
    has_context = is_shown and check.id not in evidence.tested
    if origin and not (origin.is_fix or has_context):
        origin = None
    known = (*check.facts, *(check.context if has_context else ()))
    return schema.Check(
        path=printable(check.path),
        start=check.start,
        end=check.end,
        function=check.function,
        kind=check.kind.value,
        text=check_text(check.description, origin, known),
        commits=[origin.fix.commit] if origin else [],
        id=check.id,
        elsewhere=[
            schema.Place(path=printable(path), start=start, end=end, function=function)
            for path, start, end, function in check.elsewhere
        ],
        tested=evidence.tested.get(check.id),
        muted=is_muted,
    )
