"""Turns an assessed change into a report."""

import math
from collections.abc import Sequence

import numpy as np

from faultcast.bot.report.left_out import skipped_files, unassessed_files
from faultcast.bot.report.reasons import reasons_for
from faultcast.bot.report.schema import (
    Check,
    FileReport,
    Hotspot,
    MissingCompanion,
    ModelInfo,
    Report,
    TestToRun,
)
from faultcast.mining.evidence.inspecting import MAX_FILES
from faultcast.mining.evidence.places import line_now
from faultcast.mining.evidence.tests import FunctionEvidence, is_usually_tested, tests_to_run
from faultcast.mining.features.syntax import written_code
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.support.output import printable
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.ranker.lines import hotspots, line_shares
from faultcast.models.scoring.advice import advise
from faultcast.models.scoring.assessment import Assessment
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.storage.loading import Model
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.structure.functions import function_at

_FILES_WITH_COMPANIONS = 5
_FILES_WITH_RANKED_LINES = 100  # in the others, all new lines count alike
_MIN_TOGETHER, _MIN_SHARE = 4, 0.7  # for a companion to be missed


def build_report(
    cursor: Cursor,
    traced: TracedChange,
    paths: Sequence[Patch],
    base: str,
    head: str,
    contents: str,
) -> Report:
    """`paths` are all the files that differ. The commit `contents` holds the files as changed."""
    model = cursor.model
    view = cursor.view(contents)
    levels = cursor.levels()
    assessment = cursor.assess(traced)
    level = levels.level(assessment.risk)
    advice = advise(model, view, traced, assessment, level == "low")
    skipped = skipped_files(traced, view.scope, paths)
    risks = [float(risk) for risk in assessment.risks]
    files = [
        FileReport(
            path=printable(edit.patch.path),
            rank=row + 1,
            risk=risks[row],
            level=levels.level(risks[row]),
            lines_added=edit.lines_added,
            lines_deleted=edit.lines_deleted,
            scores=_scores(model, assessment, row),
            places=_places(model, assessment, row),
            reasons=reasons_for(view, edit, advice.members, assessment.features[row]),
            hotspots=_hotspots(model, edit, row),
        )
        for row, edit in enumerate(assessment.edits)
    ]
    edited = {
        edit.patch.old_path: risk
        for edit, risk in zip(assessment.edits, risks, strict=True)
        if edit.tokens_differ
    }
    evidence = [
        FunctionEvidence(member.edit.patch.old_path, member.function, member.past)
        for member in advice.members
    ]
    tests = tests_to_run(view, edited, evidence, traced.test_paths) if edited else []
    skips_a_test = any(file.reason is SkipReason.TEST for file in skipped)
    return Report(
        base=base,
        head=head,
        risk=assessment.risk,
        level=level,
        usual_risk=levels.usual,
        model=model_info(model, cursor.changes_since_training),
        files=files,
        skipped=skipped,
        tests_changed=bool(traced.test_paths) or skips_a_test,
        missing_companions=_missing_companions(view, traced, assessment),
        checks=[
            Check(
                path=printable(check.path),
                start=check.start,
                end=check.end,
                function=check.function,
                kind=check.kind.value,
                text=printable(check.text),
                commits=[] if check.fix is None else [view.timeline.commits[check.fix]],
            )
            for check in advice.checks
        ],
        tests=[TestToRun(path=printable(test.path), why=printable(test.why)) for test in tests],
        unassessed=unassessed_files(traced, view.scope, paths, view.blobs),
        usually_tested=bool(edited) and is_usually_tested(view, next(iter(edited))),
        uncommitted=contents != head,
    )


def model_info(model: Model, changes_since: int | None) -> ModelInfo:
    manifest = model.manifest
    return ModelInfo(
        kind=manifest.kind,
        trained_until=manifest.trained_until,
        trained_until_time=manifest.trained_until_time,
        changes_since=changes_since,
        validation=manifest.validation,
    )


def _scores(model: Model, assessment: Assessment, row: int) -> dict[str, float]:
    scores = {name: float(assessment.scores[name][row]) for name in model.manifest.scorers}
    return {name: score for name, score in scores.items() if not math.isnan(score)}


def _places(model: Model, assessment: Assessment, row: int) -> dict[str, float]:
    """A scorer's first output is its estimate for the whole file."""
    if not model.trained:
        return {}
    places = {}
    for name, quantiles in model.trained.places.items():
        score = assessment.scores[model.manifest.scorers[name][0]][row]
        if not math.isnan(score):
            places[name] = float(np.mean(quantiles < score))
    return places


def _missing_companions(
    view: RepositoryView, traced: TracedChange, assessment: Assessment
) -> list[MissingCompanion]:
    changed = {path for patch in traced.patches for path in (patch.old_path, patch.path)}
    found: dict[str, MissingCompanion] = {}
    for edit in assessment.edits[:_FILES_WITH_COMPANIONS]:
        companions = view.companions(edit.patch.old_path)
        unchanged = (other for other in companions if other.path not in changed)
        existing = (other for other in unchanged if view.blobs.find(view.head, other.path))
        closest = next(existing, None)
        if (
            edit.changes_code
            and closest
            and closest.together >= max(_MIN_TOGETHER, _MIN_SHARE * closest.changes)
        ):
            missing = MissingCompanion(
                path=printable(edit.patch.path),
                companion=printable(closest.path),
                together=closest.together,
                changes=closest.changes,
            )
            found.setdefault(closest.path, missing)
    return list(found.values())


def _hotspots(model: Model, edit: FileEdit, row: int) -> list[Hotspot]:
    """Where code is only removed, the place where it was."""
    if not (edit.changes_code and edit.tokens_differ and edit.patch.blob):
        return []
    lines = edit.written_lines or sorted({line_now(edit, line + 1) for line, _ in edit.removed})
    shares = np.ones(len(lines))
    if edit.written and row < _FILES_WITH_RANKED_LINES:
        shares = line_shares(model.ranker.line_weights, edit.language, written_code(edit))
    spots = []
    for start, end in hotspots(lines, shares):
        function = function_at(edit.after, start) if row < MAX_FILES else None
        spots.append(
            Hotspot(
                start=start,
                end=min(end, function.end) if function else end,
                method=function.name if function else None,
            )
        )
    return spots
