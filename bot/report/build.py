"""Turns an assessment into the parts of a report."""

from faultcast.bot.report.schema import FileReport, Hotspot, MissingCompanion, Reason, SkippedFile
from faultcast.mining.features.coupling import companions, missing_companion
from faultcast.mining.features.syntax import written_code
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.state import History
from faultcast.mining.languages.registry import UNREAD_LANGUAGE_OF, extension_of, is_read
from faultcast.mining.languages.scope import Scope
from faultcast.mining.languages.skipping import SkipReason
from faultcast.mining.lines.edits import FileEdit
from faultcast.mining.support.output import printable
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.lines import hotspots, line_shares
from faultcast.models.ranker.reasons import explain
from faultcast.models.scoring.assessment import Assessment
from faultcast.models.storage.loading import Model

_FILES_WITH_METHODS = 100  # naming a method means parsing its file
_FILES_WITH_COMPANIONS = 5


def file_reports(
    model: Model, history: History, traced: TracedChange, assessment: Assessment, levels: Levels
) -> list[FileReport]:
    reports = []
    file_levels = levels.file_levels(assessment.risks, assessment.risk)
    for row, place in enumerate(assessment.places):
        edit, risk = traced.edits[place], float(assessment.risks[row])
        reasons = explain(model.ranker, history, traced, place, assessment.features[row])
        reports.append(
            FileReport(
                path=printable(edit.patch.path),
                rank=row + 1,
                risk=risk,
                level=file_levels[row],
                lines_added=edit.lines_added,
                lines_deleted=edit.lines_deleted,
                scores={
                    name: float(assessment.scores[name][row]) for name in model.manifest.scorers
                },
                reasons=[Reason(text=each.text, commits=list(each.commits)) for each in reasons],
                hotspots=_hotspots(model, edit, name_methods=row < _FILES_WITH_METHODS),
            )
        )
    return reports


def skipped_files(traced: TracedChange, scope: Scope, changed: list[str]) -> list[SkippedFile]:
    others = {path: scope.skip_reason(path) for path in changed if not is_read(path)}
    return [
        SkippedFile(
            path=printable(path),
            reason=reason,
            language=UNREAD_LANGUAGE_OF[extension_of(path)]
            if reason is SkipReason.OTHER_LANGUAGE
            else None,
        )
        for path, reason in sorted((others | traced.skipped).items())
        if reason and reason is not SkipReason.NOT_SOURCE
    ]


def missing_companions(
    history: History, traced: TracedChange, assessment: Assessment
) -> list[MissingCompanion]:
    found: dict[str, MissingCompanion] = {}
    for place in assessment.places[:_FILES_WITH_COMPANIONS]:
        edit = traced.edits[place]
        missing = missing_companion(companions(history, traced.files[place]), traced.changed_files)
        if missing and edit.changes_code and missing.file.path not in found:
            found[missing.file.path] = MissingCompanion(
                path=printable(edit.patch.path),
                companion=printable(missing.file.path),
                together=missing.together,
                changes=missing.changes,
            )
    return list(found.values())


def _hotspots(model: Model, edit: FileEdit, name_methods: bool) -> list[Hotspot]:
    if not (edit.written and edit.patch.blob):
        return []
    shares = line_shares(model.ranker.line_weights, edit.language, written_code(edit))
    methods = edit.after.functions if name_methods else []

    def method_at(line: int) -> str | None:
        """The outermost one, since an anonymous class's `run` tells a reviewer little."""
        around = (method for method in methods if method.start <= line <= method.end)
        outermost = min(around, key=lambda method: method.start, default=None)
        return outermost.name if outermost else None

    spans = hotspots(edit.written_lines, shares, method_at)
    return [Hotspot(start=start, end=end, method=method_at(start)) for start, end in spans]
