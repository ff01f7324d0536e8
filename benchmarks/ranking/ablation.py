"""What each group of features adds to the pooled model, on repositories that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score
from tqdm import tqdm

from benchmarks.markdown import table
from benchmarks.ranking.pool import HELD_OUT, POOL, Workspace
from faultcast.mining.features.table import COLUMN, GROUPS
from faultcast.models.training.pooling import Sample, fit_pool

_TRAINING_ROWS = 4000  # from each repository


def ablation(workspace: Workspace) -> str:
    samples = workspace.samples([name for name in POOL if name not in HELD_OUT])
    folds = samples[::2], samples[1::2]
    blanks = {"All features": (), **{f"Without {name}": it for name, it in GROUPS.items()}}
    results = {
        "Lines added": [_measure(it, it.features[:, COLUMN["lines_added"]]) for it in samples]
    }
    for name, blank in tqdm(blanks.items(), "Ablation", disable=None):
        results[name] = []
        for training, test in (folds, folds[::-1]):
            ranker, _ = fit_pool([_thin(_blank(it, blank)) for it in training])
            results[name] += [
                _measure(it, ranker.log_odds(_blank(it, blank).features)) for it in test
            ]
    means = {name: np.mean(found, axis=0) for name, found in results.items()}
    return table(
        f"Ablation: two folds of {len(samples)} repositories, on rows with new code",
        ["Features", "AUC", "Average precision", "AUC against all features"],
        ([name, *it, f"{it[0] - means['All features'][0]:+.4f}"] for name, it in means.items()),
    )


def _measure(sample: Sample, scores: np.ndarray) -> list[float]:
    return [
        measure(sample.defective, scores, sample_weight=sample.weights)
        for measure in (roc_auc_score, average_precision_score)
    ]


def _blank(sample: Sample, names: Sequence[str]) -> Sample:
    features = sample.features.copy()
    features[:, [COLUMN[name] for name in names]] = 0
    return replace(sample, features=features)


def _thin(sample: Sample) -> Sample:
    """Evenly spaced changes, and no lines: they play no part in ranking files."""
    keep = sample.changes % -(-len(sample.changes) // _TRAINING_ROWS) == 0
    rows = ("features", "defective", "weights", "changes")
    return replace(
        sample,
        **{name: getattr(sample, name)[keep] for name in rows},
        **{name: getattr(sample, name)[:0] for name in ("lines", "line_defective", "line_weights")},
    )
