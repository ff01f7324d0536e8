"""Puts what the model makes of each changed file into the form of the record of evidence."""

import math

import numpy as np

from faultcast.mining.evidence.record import FileEvidence
from faultcast.mining.features.syntax import written_code
from faultcast.mining.lines.edits import FileEdit
from faultcast.models.ranker.lines import hotspots, line_shares
from faultcast.models.scoring.assessment import Assessment
from faultcast.models.storage.loading import Model
from faultcast.syntax.differences.records import Place
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import Function, function_at

_FILES_WITH_FUNCTIONS = 25  # in which hotspots are given their function's name
_FILES_WITH_RANKED_LINES = 100  # in the others, all new lines count alike
_MAX_RANKED_LINES = 10_000  # in one file


def file_evidence(model: Model, assessment: Assessment) -> list[FileEvidence]:
    """The riskiest file comes first."""
    files = []
    for row, edit in enumerate(assessment.edits):
        scores = {name: float(column[row]) for name, column in assessment.scores.items()}
        scores = {name: score for name, score in scores.items() if not math.isnan(score)}
        diff = edit.as_diff()
        files.append(
            FileEvidence(
                edit.patch.path,
                edit.patch.old_path,
                edit.lines_added,
                edit.lines_deleted,
                edited_lines=tuple(diff.edited_lines),
                features=tuple(assessment.features[row].tolist()),
                risk=float(assessment.risks[row]),
                scores={name: scores[name] for name in model.manifest.scorers if name in scores},
                places=_places(model, scores),
                hotspots=tuple(_hotspots(model, edit, diff, row)),
            )
        )
    return files


def _places(model: Model, scores: dict[str, float]) -> dict[str, float]:
    """A scorer's first output is its estimate for the whole file."""
    return {
        name: float(np.mean(quantiles < scores[output]))
        for name, quantiles in (model.trained.places if model.trained else {}).items()
        if (output := model.manifest.scorers[name][0]) in scores
    }


def _hotspots(model: Model, edit: FileEdit, diff: FileDiff, row: int) -> list[Place]:
    """Where code is only removed, the places where it was. A new syntax error hides all else."""
    lines = diff.written or diff.edited_lines
    if not (lines and edit.tokens_differ and edit.patch.blob):
        return []
    if row < _FILES_WITH_FUNCTIONS and not diff.is_new and (error := diff.new_error_line):
        return [Place(diff.path, error, error)]
    shares = np.ones(len(lines))
    if 0 < len(edit.written) <= _MAX_RANKED_LINES and row < _FILES_WITH_RANKED_LINES:
        shares = line_shares(model.ranker.line_weights, edit.language, written_code(edit))
    spots = []
    for start, end in hotspots(lines, shares):
        function = _edited_function(diff, start) if row < _FILES_WITH_FUNCTIONS else None
        last = min(end, function.end) if function else end
        spots.append(Place(edit.patch.path, start, last, function.name if function else None))
    return spots


def _edited_function(diff: FileDiff, line: int) -> Function | None:
    """Code that was removed just above a function was no part of it."""
    function = function_at(diff.after, line)
    if function is None or diff.written:
        return function
    removed = next((old for old in diff.removed if diff.line_now(old) == line), None)
    was_in = function_at(diff.before, removed) if removed else None
    return function if was_in and was_in.name == function.name else None
