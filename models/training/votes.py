"""Learns how much each scorer's estimate should move the risk of an edit in this repository."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.lines.edits import source_file
from faultcast.mining.support.numbers import logit, spread
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.mining.versions.metrics.process import revisions_in_year
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.interface import ChangedFile
from faultcast.models.scorers.registry import ModelScorers
from faultcast.models.storage.manifest import Vote
from faultcast.models.training.contest import Contest
from faultcast.models.training.fitting import fit_offsets
from faultcast.models.training.labels import Labels
from faultcast.models.training.selection import auc, can_judge, changes_of

_ROWS_OF_EACH_CLASS = 300  # every row's file must be parsed
_PENALTY = 20.0


class Votes(Struct, frozen=True):
    by_scorer: Mapping[str, Vote] = field(default_factory=dict)
    weights: Mapping[str, float] = field(default_factory=dict)  # by output, on its log odds
    usual: float = 0.0  # their weighted sum for an average edit, which must leave its risk alone

    def given_to(self, ranker: Ranker) -> Ranker:
        return replace(ranker, scorer_weights=self.weights, usual_vote=self.usual)


def learn_votes(
    ranker: Ranker,
    scorers: ModelScorers,
    dataset: Dataset,
    later: Labels,
    cut: MeasuredVersion,
    blobs: BlobReader,
) -> Votes:
    """Weigh the scorers on later edits. The ranker and the scorers know nothing after `cut`.

    A scorer gets a vote only if weights that were fitted on one half of these edits improve the
    order of the other half.
    """
    labels = _sample(later.where(np.array([bool(dataset.blobs[edit]) for edit in later.edits])))
    changes = changes_of(dataset, labels)
    is_first_half = changes < np.median(changes)
    halves = is_first_half, ~is_first_half
    if not all(can_judge(labels.where(half)) for half in halves):
        return Votes()
    log_odds = ranker.log_odds(dataset.features[labels.edits])
    found = [scorers.score([_changed_file(dataset, edit, cut, blobs)]) for edit in labels.edits]
    columns = {name: logit(np.concatenate([row[name] for row in found])) for name in found[0]}
    usual = {name: np.average(column, weights=labels.weights) for name, column in columns.items()}

    def table(outputs: tuple[str, ...]) -> np.ndarray:
        return np.column_stack([columns[name] - usual[name] for name in outputs])

    def fit(outputs: tuple[str, ...], rows: np.ndarray) -> np.ndarray:
        penalties, lowest = np.full(len(outputs), _PENALTY), [0.0] * len(outputs)
        offsets = log_odds[rows]
        return fit_offsets(offsets, table(outputs)[rows], labels.where(rows), penalties, lowest)[1:]

    contest = Contest(labels, changes, len(scorers.outputs))
    gains: dict[str, float] = {}
    winners: tuple[str, ...] = ()
    for name, outputs in scorers.outputs.items():
        voted = log_odds.copy()
        for half in halves:
            voted[half] += table(outputs)[half] @ fit(outputs, ~half)
        gains[name] = auc(labels, voted) - auc(labels, log_odds)
        winners += outputs if contest.ranks_better(voted, log_odds) else ()
    fitted = fit(winners, halves[0] | halves[1]).tolist() if winners else []
    weights = dict(zip(winners, fitted, strict=True))
    by_scorer = {
        name: Vote(weight=sum(weights.get(output, 0) for output in outputs), auc_gain=gains[name])
        for name, outputs in scorers.outputs.items()
    }
    return Votes(by_scorer, weights, sum(usual[name] * weight for name, weight in weights.items()))


def _sample(labels: Labels) -> Labels:
    """Evenly spaced rows of each class, weighted to stand for all of that class."""
    factors = np.zeros(len(labels.edits))
    for rows in map(np.flatnonzero, (labels.defective, ~labels.defective)):
        chosen = rows[spread(len(rows), _ROWS_OF_EACH_CLASS)]
        factors[chosen] = len(rows) / max(1, len(chosen))
    return replace(labels, weights=labels.weights * factors).where(factors > 0)


def _changed_file(
    dataset: Dataset, edit: int, cut: MeasuredVersion, blobs: BlobReader
) -> ChangedFile:
    """A mined edit, as `score` would have shown it to the scorers."""
    history, path = dataset.history, dataset.paths[edit]
    file = history.files[history.edits.file[edit]]
    now = history.changes.time[history.edits.change[edit]]
    return ChangedFile(
        path,
        source_file(blobs, path, dataset.blobs[edit]),
        dataset.written[edit],
        dataset.features[edit],
        revisions_in_year(history, [earlier for earlier in file.edits if earlier <= edit], now),
        cut.snapshot,
        cut.paths[cut.files.index(file.number)] if file.number in cut.files else None,
    )
