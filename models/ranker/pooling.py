"""Fits a ranker on many repositories. The built-in model is made this way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from mining.errors import FaultcastError
from mining.features.table import FEATURES
from mining.git.blobs import BlobReader
from mining.lines.edits import read_lines
from mining.lines.lexer import Lexed, lex
from mining.mine import History
from mining.szz import Link
from models.ranker.labels import labels_at
from models.ranker.levels import Levels
from models.ranker.lines import LINE_SLOTS, line_slots
from models.ranker.model import PAPER_SCORES, Ranker, combine_risks, squash
from models.trees import Tree, Trees

MIN_DEFECTS = 50
_LINKS_FOR_LINES = 1000  # from each repository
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


def take_sample(history: History, blobs: BlobReader) -> Sample:
    labels = labels_at(history, len(history.changes) - 1)
    usable = set(labels.touches.tolist())
    links = [link for link in history.links if link.inducing in usable]
    slots: list[list[int]] = []
    guilt: list[bool] = []
    weights: list[float] = []
    for link in links[:: 1 + len(links) // _LINKS_FOR_LINES]:
        lines, guilty = _label_lines(history, blobs, link)
        if any(guilty) and not all(guilty):
            slots += line_slots(lines)
            guilt += guilty
            # Each file counts once, and evenly for both sides: only the order within it matters.
            sides = Counter(guilty)
            weights += [1 / sides[side] for side in guilty]
    indices = np.array([slot for line in slots for slot in line], np.int32)
    starts = np.cumsum([0, *map(len, slots)], dtype=np.int32)
    return Sample(
        history.features[labels.touches],
        labels.defective,
        labels.weights,
        np.array(history.summary.touches.change)[labels.touches],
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
    trees, tree_bias = _fit_trees(features, defective, weights)
    squashed = squash(features)
    centre, spread = squashed.mean(axis=0), squashed.std(axis=0) + 0.01
    linear = LogisticRegression(C=0.02, max_iter=500)
    linear.fit((squashed - centre) / spread, defective, sample_weight=weights)
    slopes = linear.coef_[0] / spread
    ranker = Ranker(
        trees=replace(trees, value=trees.value / 2),
        weights=slopes / 2,
        bias=float(tree_bias + linear.intercept_[0] - slopes @ centre) / 2,
        paper_weights=np.zeros(len(PAPER_SCORES)),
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


def _fit_trees(
    features: np.ndarray, defective: np.ndarray, weights: np.ndarray
) -> tuple[Trees, float]:
    boosted = HistGradientBoostingClassifier(
        max_iter=400,
        learning_rate=0.05,
        max_leaf_nodes=6,
        min_samples_leaf=100,
        l2_regularization=10,
        max_features=0.15,
        early_stopping=False,
        random_state=0,
    ).fit(features, defective, sample_weight=weights)
    trees = Trees.join([_export(tree.nodes) for [tree] in boosted._predictors])
    first = features[:1]
    return trees, float(boosted.decision_function(first)[0] - trees.total(first)[0])


def _export(nodes: np.ndarray) -> Tree:
    left = np.where(nodes["is_leaf"], -1, nodes["left"].astype(int))
    return Tree(nodes["feature_idx"], nodes["num_threshold"], left, nodes["right"], nodes["value"])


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


def _label_lines(history: History, blobs: BlobReader, link: Link) -> tuple[list[bytes], list[bool]]:
    """The lines that the inducing touch wrote, and whether the fix removed each."""
    summary = history.summary

    def code_after(touch: int) -> Lexed:
        return lex(read_lines(blobs, history.blobs[touch]))

    own = summary.files[summary.touches.file[link.fix]].touches
    before_fix = code_after(own[own.index(link.fix) - 1])
    removed = Counter(before_fix.keys) - Counter(code_after(link.fix).keys)
    induced, numbers = code_after(link.inducing), history.written[link.inducing]
    code = induced.code.split(b"\n")
    return [code[n - 1] for n in numbers], [induced.keys[n - 1] in removed for n in numbers]
