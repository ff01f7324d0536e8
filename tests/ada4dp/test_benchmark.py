import gzip
import json

import numpy as np
from msgspec.structs import asdict

from benchmarks.ada4dp.pairs import CROSS, DEVELOPMENT, WITHIN
from benchmarks.ada4dp.releases import release_path
from benchmarks.ada4dp.run import run_job
from benchmarks.ada4dp.thresholds import best_score, flag_top


def test_the_pairs_give_the_papers_means():
    means = [np.mean([pair.published["ada4dp"] for pair in pairs]) for pairs in (WITHIN, CROSS)]
    assert (len(WITHIN), len(CROSS), *np.round(means, 1)) == (14, 22, 68.9, 62.5)


def test_no_target_is_used_to_choose_settings():
    tuned_on = {name for pair in DEVELOPMENT for name in (pair.source, pair.target)}
    assert not tuned_on & {pair.target for pair in WITHIN + CROSS}


def test_thresholds():
    scores, labels = np.array([0.1, 0.4, 0.6, 0.9]), np.array([False, True, False, True])
    assert best_score(labels, scores) == 0.4
    assert flag_top(scores, 0.5).tolist() == [False, False, True, True]


def test_the_targets_labels_change_no_score(data, tiny, tmp_path):
    files, labels, *_ = data
    for name, each in {"a-1": labels, "a-2": labels, "a-3": ~labels}.items():
        rows = [
            asdict(file) | {"defective": bool(label), "metrics": {"loc": 1}}
            for file, label in zip(files, each, strict=True)
        ]
        release_path(tmp_path, name).write_bytes(gzip.compress(json.dumps(rows).encode()))
    run_job(tmp_path, "a-1", ["a-2", "a-3"], tiny, "cpu", tmp_path / "job.npz")
    stored = np.load(tmp_path / "job.npz")
    assert stored["a-2"].tolist() == stored["a-3"].tolist()
