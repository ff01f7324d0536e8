"""Fits a ranker on many repositories. The built-in model is made this way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.features.table import FEATURES
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.history.szz import Link
from faultcast.mining.languages.lexing import Lexed
from faultcast.mining.languages.registry import language_of
from faultcast.mining.lines.edits import lex_blob
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.numbers import signed_log
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.lines import LINE_SLOTS, line_slots
from faultcast.models.ranker.model import Ranker, combine_risks
from faultcast.models.training.labels import labels_at
from faultcast.models.trees.boosting import boost

MIN_DEFECTS = 50
_LINKS_FOR_LINES = 1000  # from each repository
_BOOSTING = {
    "num_iterations": 400,
    "learning_rate": 0.05,
    "num_leaves": 6,
    "min_data_in_leaf": 100,
    "lambda_l2": 10,
    "feature_fraction_bynode": 0.15,
}
_OVERLAPS = (1.0, 1.1, 1.2, 1.3, 1.5, 1.75, 2.0)


@dataclass(frozen=True)
class Sample:
    """What one repository gives to a pool: numbers only."""

    features: np.ndarray
    defective: np.ndarray
    weights: np.ndarray
    changes: np.ndarray  # each row's change, rising
    lines: csr_array  # [lines of defective rows, LINE_SLOTS]
    line_defective: np.ndarray
    line_weights: np.ndarray


def take_sample(dataset: Dataset, blobs: BlobReader) -> Sample:
    labels = labels_at(dataset, len(dataset.changes) - 1)
    usable = set(labels.edits.tolist())
    links = [link for link in dataset.links if link.inducing in usable]
    slots: list[list[int]] = []
    guilt: list[bool] = []
    weights: list[float] = []
    for link in links[:: 1 + len(links) // _LINKS_FOR_LINES]:
        lines, guilty = _label_lines(dataset, blobs, link)
        if any(guilty) and not all(guilty):
            slots += line_slots(language_of(dataset.paths[link.inducing]), lines)
            guilt += guilty
            # Each file counts once, and evenly for both sides: only the order within it matters.
            sides = Counter(guilty)
            weights += [1 / sides[side] for side in guilty]
    indices = np.array([slot for line in slots for slot in line], np.int32)
    starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    return Sample(
        dataset.features[labels.edits],
        labels.defective,
        labels.weights,
        np.array(dataset.history.edits.change)[labels.edits],
        csr_array((np.ones(len(indices), np.float32), indices, starts), (len(slots), LINE_SLOTS)),
        np.array(guilt, bool),
        np.array(weights),
    )


def fit_pool(samples: Sequence[Sample]) -> tuple[Ranker, Levels]:
    features = np.concatenate([sample.features for sample in samples])
    defective = np.concatenate([sample.defective for sample in samples])
    if defective.sum() < MIN_DEFECTS:
        raise FaultcastError(
            f"These repositories have {defective.sum()} changed files that a fix blames, and a "
            f"pooled model needs {MIN_DEFECTS}. Add repositories, or set their trackers."
        )
    # A repository counts by the square root of its size, so that no single one rules.
    weights = np.concatenate([s.weights / np.sqrt(len(s.weights) + 1) for s in samples])
    weights /= weights.mean()
    trees = boost(features, defective, weights, _BOOSTING)
    logged = signed_log(features)
    centre, spread = logged.mean(axis=0), logged.std(axis=0) + 0.01
    linear = LogisticRegression(C=0.02, max_iter=500)
    linear.fit((logged - centre) / spread, defective, sample_weight=weights)
    slopes = linear.coef_[0] / spread
    ranker = Ranker(
        features=FEATURES,
        trees=replace(trees, value=trees.value / 2),
        weights=slopes / 2,
        bias=float(linear.intercept_[0] - slopes @ centre) / 2,
        scorer_weights={},
        spread=spread,
        plain=_plain_row(features),
        line_weights=_fit_lines(samples),
        overlap=1.0,
    )
    return _fit_changes(ranker, samples)


def _plain_row(features: np.ndarray) -> np.ndarray:
    """A small edit to quiet, old code: the low end of each count and the high end of each age."""
    low, high = np.quantile(features, [0.2, 0.8], axis=0)
    rising_is_safer = [name.endswith("_age_days") or name == "larger_files" for name in FEATURES]
    return np.asarray(np.where(rising_is_safer, high, low))


def _fit_lines(samples: Sequence[Sample]) -> np.ndarray:
    guilty = np.concatenate([sample.line_defective for sample in samples])
    if not guilty.any():
        return np.zeros(LINE_SLOTS)
    weights = np.concatenate([sample.line_weights for sample in samples])
    lines = vstack([sample.lines for sample in samples])
    fitted = LogisticRegression(C=0.05, max_iter=300).fit(lines, guilty, sample_weight=weights)
    return np.asarray(fitted.coef_[0])


def _fit_changes(ranker: Ranker, samples: Sequence[Sample]) -> tuple[Ranker, Levels]:
    """Choose how a change's files add up, and the levels for a repository with no history."""
    files: list[np.ndarray] = []
    outcomes: list[np.ndarray] = []
    for sample in samples:
        starts = np.unique(sample.changes, return_index=True)[1]
        files += np.split(ranker.risks(sample.features), starts)[1:]
        both = np.column_stack([sample.defective, sample.weights])
        outcomes += [change.max(axis=0) for change in np.split(both, starts)[1:]]
    defective, weights = np.transpose(outcomes)

    def loss(overlap: float) -> float:
        risks = np.array([combine_risks(change, overlap) for change in files])
        return float(weights @ (risks - defective) ** 2)

    overlap = min(_OVERLAPS, key=loss)
    return replace(ranker, overlap=overlap), Levels.of(files, overlap)


def _label_lines(dataset: Dataset, blobs: BlobReader, link: Link) -> tuple[list[bytes], list[bool]]:
    """The lines that the inducing edit wrote, and whether the fix removed each."""
    history = dataset.history

    def code_after(edit_id: int) -> Lexed:
        return lex_blob(blobs, language_of(dataset.paths[edit_id]), dataset.blobs[edit_id])

    own = history.files[history.edits.file[link.fix]].edits
    before_fix = code_after(own[own.index(link.fix) - 1])
    removed = Counter(before_fix.keys) - Counter(code_after(link.fix).keys)
    induced, numbers = code_after(link.inducing), dataset.written[link.inducing]
    code = induced.code.split(b"\n")
    return [code[n - 1] for n in numbers], [induced.keys[n - 1] in removed for n in numbers]
