"""Whether risk stays calibrated for a pull request that a rebase turns into several changes."""

from collections.abc import Iterator, Mapping

import numpy as np

from benchmarks.markdown import table
from benchmarks.ranking.pool import Workspace
from benchmarks.ranking.tables import calibration_cells
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.support.times import DAY
from faultcast.models.backtest.evaluation import calibrate
from faultcast.models.backtest.measures import Resampled, resample
from faultcast.models.backtest.summary import BacktestSummary
from faultcast.models.scoring.cursor import HistoryCursor
from faultcast.models.storage.loading import load_model

SPAN = 5
REPOSITORIES = ("jhy+jsoup", "google+gson")


def span_calibration(workspace: Workspace, summaries: Mapping[str, BacktestSummary]) -> str:
    header = ["Repository", "Changes a diff", "Diffs"]
    header += ["File ECE", "Given / seen", "Diff ECE", "Given / seen"]
    rows = []
    for name, summary in summaries.items():
        if name in REPOSITORIES and (single := summary.results):
            found = single.file_calibration, single.change_calibration
            rows.append(
                [name, 1, single.changes, *(c for f in found for c in calibration_cells(f))]
            )
            rows.append([name, SPAN, *_score_spans(workspace, name, summary)])
    return table("Calibration of diffs that span several changes", header, rows)


def _score_spans(workspace: Workspace, name: str, summary: BacktestSummary) -> list[object]:
    with open_workspace(Source(workspace.repositories / name, summary.tip.id)) as opened:
        repository, model = opened.repository, load_model(workspace.trained(name))
        dataset = build_dataset(repository, opened.until, opened.options)
        commits, first = dataset.history.commits, len(model.history().commits)
        spans = dict(_spans(dataset, first, summary.labels.min_age_days * DAY))
        cursor = HistoryCursor.start(repository, model, opened.options.scope, opened.until)
        files: list[tuple[int, bool, float]] = []  # the diff, the label and the risk
        wholes: list[tuple[int, bool, float]] = []
        for start, _ in enumerate(cursor.changes(cursor.walk_to(commits[max(spans)])), first):
            if start not in spans:
                continue
            step = cursor.read_pull_request(commits[start - 1], commits[spans[start]])
            found = cursor.assessor.assess(step)
            broken = _left_broken(dataset, start, spans[start])
            labels = [step.edits[place].patch.path in broken for place in found.places]
            if labels:
                files += [(len(wholes), *row) for row in zip(labels, found.risks, strict=True)]
                wholes.append((len(wholes), any(labels), found.risk))
    cells: list[object] = [len(wholes)]
    for rows in (files, wholes):
        diff, defective, risks = map(np.array, zip(*rows, strict=True))
        labelled = Resampled(defective, diff, resample(len(wholes), seed=0))
        cells += calibration_cells(calibrate(labelled, risks))
    return cells


def _spans(dataset: Dataset, first: int, min_age: float) -> Iterator[tuple[int, int]]:
    """The first and last of each run of SPAN changes to production files, less any with a sweep."""
    changes = dataset.history.changes
    touching = np.unique(np.array(dataset.history.edits.change)[dataset.reviewable]).tolist()
    ripe = [c for c in touching if c >= first and changes.time[-1] - changes.time[c] >= min_age]
    for start, end in zip(ripe[::SPAN], ripe[SPAN - 1 :: SPAN], strict=False):
        if not any(changes.discounted[start : end + 1]):
            yield start, end


def _left_broken(dataset: Dataset, start: int, end: int) -> set[str]:
    """The paths at `end` of the files whose defect comes from the span and outlives it."""
    history = dataset.history
    span = range(history.edits_of(start).start, history.edits_of(end).stop)
    paths = {history.edits.file[edit_id]: dataset.paths[edit_id] for edit_id in span}
    return {
        paths[history.edits.file[link.inducing]]
        for link in dataset.links
        if link.inducing in span and link.fix not in span
    }
