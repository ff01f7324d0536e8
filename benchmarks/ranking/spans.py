"""Whether risk stays calibrated for a pull request that a rebase turns into several changes."""

from collections.abc import Iterator, Mapping

import numpy as np

from benchmarks.markdown import table
from benchmarks.ranking.pool import Workspace
from benchmarks.ranking.tables import calibration_cells
from bot.sources import Source, open_source
from mining.clock import DAY
from mining.mine import History, read_history
from models.assessment import assess
from models.backtest.evaluation import calibrate
from models.backtest.measures import Resampled, resample
from models.backtest.summary import Summary
from models.catch_up import Follower
from models.loading import load_model

SPAN = 5
REPOSITORIES = ("jhy+jsoup", "google+gson")


def span_calibration(workspace: Workspace, summaries: Mapping[str, Summary]) -> str:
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


def _score_spans(workspace: Workspace, name: str, summary: Summary) -> list[object]:
    with open_source(Source(workspace.repositories / name, summary.tip.id)) as opened:
        repository, model = opened.repository, load_model(workspace.trained(name))
        history = read_history(repository, opened.until, opened.options)
        commits, first = history.summary.commits, len(model.summary.commits)
        spans = dict(_spans(history, first, summary.labels.min_age_days * DAY))
        follower = Follower.start(repository, model, opened.options.scope, opened.until)
        files: list[tuple[int, bool, float]] = []  # the diff, the label and the risk
        wholes: list[tuple[int, bool, float]] = []
        for start, _ in enumerate(follower.steps(follower.walk_to(commits[max(spans)])), first):
            if start not in spans:
                continue
            step = follower.read_pull_request(commits[start - 1], commits[spans[start]])
            found = assess(model, repository.blobs, step)
            broken = _left_broken(history, start, spans[start])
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


def _spans(history: History, first: int, min_age: float) -> Iterator[tuple[int, int]]:
    """The first and last of each run of SPAN changes to production files, less any with a sweep."""
    changes = history.summary.changes
    touching = np.unique(np.array(history.summary.touches.change)[history.rows]).tolist()
    ripe = [c for c in touching if c >= first and changes.time[-1] - changes.time[c] >= min_age]
    for start, end in zip(ripe[::SPAN], ripe[SPAN - 1 :: SPAN], strict=False):
        if not any(changes.discounted[start : end + 1]):
            yield start, end


def _left_broken(history: History, start: int, end: int) -> set[str]:
    """The paths at `end` of the files whose defect comes from the span and outlives it."""
    summary = history.summary
    span = range(summary.touches_of(start).start, summary.touches_of(end).stop)
    paths = {summary.touches.file[touch]: history.paths[touch] for touch in span}
    return {
        paths[summary.touches.file[link.inducing]]
        for link in history.links
        if link.inducing in span and link.fix not in span
    }
