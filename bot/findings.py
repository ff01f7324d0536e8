"""Turns an assessment into the parts of a report."""

from bot.report import FileReport, Hotspot, MissingCompanion, Reason, SkippedFile
from mining.features.coupling import companions, missing_companion
from mining.features.syntax import written_code
from mining.git.blobs import BlobReader
from mining.java.methods import method_spans
from mining.java.parser import parse
from mining.lines.edits import FileEdit, read_lines
from mining.output import printable
from mining.scope import Scope
from mining.steps import Step
from mining.summary import Summary
from models.assessment import Assessment
from models.loading import Model
from models.ranker.levels import Levels
from models.ranker.lines import hotspots, line_shares
from models.ranker.model import paper_estimates
from models.ranker.reasons import explain

_FILES_WITH_METHODS = 100  # naming a method means parsing its file
_FILES_WITH_COMPANIONS = 5


def file_reports(
    model: Model, blobs: BlobReader, step: Step, assessment: Assessment, levels: Levels
) -> list[FileReport]:
    reports = []
    file_levels = levels.file_levels(assessment.risks, assessment.risk)
    for row, place in enumerate(assessment.places):
        edit, risk = step.edits[place], float(assessment.risks[row])
        reasons = explain(model.ranker, model.summary, step, place, assessment.features[row])
        papers = assessment.paper_scores
        reports.append(
            FileReport(
                path=printable(edit.patch.path),
                rank=row + 1,
                risk=risk,
                level=file_levels[row],
                lines_added=edit.lines_added,
                lines_deleted=edit.lines_deleted,
                scores={} if papers is None else paper_estimates(papers[row]),
                reasons=[Reason(text=each.text, commits=list(each.commits)) for each in reasons],
                hotspots=_hotspots(model, blobs, edit, name_methods=row < _FILES_WITH_METHODS),
            )
        )
    return reports


def skipped_files(step: Step, scope: Scope, changed: list[str]) -> list[SkippedFile]:
    others = {path: scope.skip_reason(path) for path in changed if not path.endswith(".java")}
    return [
        SkippedFile(path=printable(path), reason=reason)
        for path, reason in sorted((others | step.skipped).items())
        if reason and reason != "not source"
    ]


def missing_companions(
    summary: Summary, step: Step, assessment: Assessment
) -> list[MissingCompanion]:
    found: dict[str, MissingCompanion] = {}
    for place in assessment.places[:_FILES_WITH_COMPANIONS]:
        edit = step.edits[place]
        missing = missing_companion(companions(summary, step.files[place]), step.changed_files)
        if missing and edit.changes_code and missing.file.path not in found:
            found[missing.file.path] = MissingCompanion(
                path=printable(edit.patch.path),
                companion=printable(missing.file.path),
                together=missing.together,
                changes=missing.changes,
            )
    return list(found.values())


def _hotspots(model: Model, blobs: BlobReader, edit: FileEdit, name_methods: bool) -> list[Hotspot]:
    if not (edit.written and edit.patch.blob):
        return []
    shares = line_shares(model.ranker.line_weights, written_code(edit))
    methods = method_spans(parse(read_lines(blobs, edit.patch.blob))) if name_methods else []

    def method_at(line: int) -> str | None:
        """The outermost one, since an anonymous class's `run` tells a reviewer little."""
        around = (method for method in methods if method.start <= line <= method.end)
        outermost = min(around, key=lambda method: method.start, default=None)
        return outermost.name if outermost else None

    spans = hotspots(edit.written_lines, shares, method_at)
    return [Hotspot(start=start, end=end, method=method_at(start)) for start, end in spans]
