import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from sklearn.metrics import roc_auc_score

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ldfr.presets import PRESETS
from faultcast.models.scorers.ldfr.scoring import LDFRScorer
from faultcast.models.scorers.ldfr.training import train


def sample(rows, seed):
    metrics = np.random.default_rng(seed).normal(size=(rows, 6)) * 100
    metrics[:, 5] = 7
    return metrics, metrics[:, 0] - metrics[:, 1] > 120


@pytest.fixture(scope="module")
def model():
    return train(*sample(300, 0))


@pytest.fixture
def exported(model, tmp_path):
    model.export(tmp_path / "ldfr.npz")
    return tmp_path / "ldfr.npz"


def test_each_forest_learns_a_rule_that_holds_on_new_rows(model):
    metrics, labels = sample(500, 1)
    features = model.embedder.features(metrics)
    assert len(model.forests) == 2
    for forest in model.forests:
        assert roc_auc_score(labels, forest.predict(features)) > 0.85


@pytest.mark.parametrize("rows", [0, 1, 5000])
def test_the_export_gives_the_trained_scores(model, exported, rows):
    metrics, _ = sample(rows, 2)
    scores = LDFRScorer(exported).predict(metrics)
    assert scores.shape == (rows,)
    np.testing.assert_allclose(scores, model.predict(metrics), atol=1e-12)


def test_the_paper_preset_exports_its_one_forest(tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "paper", replace(PRESETS["paper"], schedule=((20, 1e-5),)))
    metrics, labels = sample(100, 0)
    model = train(metrics, labels, "paper")
    model.export(tmp_path / "ldfr.npz")
    [forest] = model.forests
    assert (len(forest.trees()), forest.classifier.n_features_in_) == (10, 10)
    scores = LDFRScorer(tmp_path / "ldfr.npz").predict(metrics)
    np.testing.assert_allclose(scores, model.predict(metrics), atol=1e-12)


def test_the_seed_alone_decides_the_file(exported, tmp_path):
    for seed in (0, 1):
        train(*sample(300, 0), seed=seed).export(tmp_path / f"{seed}.npz")
    assert (tmp_path / "0.npz").read_bytes() == exported.read_bytes()
    assert (tmp_path / "1.npz").read_bytes() != exported.read_bytes()


@pytest.mark.parametrize("rows", [2, 40])
def test_one_defect_and_constant_columns_give_the_base_rate(rows):
    scores = train(np.ones((rows, 3)), np.arange(rows) == 0).predict(np.array([[1, 5, -1e12]]))
    assert scores == pytest.approx([1 / rows], rel=0.4)


@pytest.mark.parametrize(("labels", "count"), [([0, 0], "0 of 2"), ([1], "1 of 1"), ([], "0 of 0")])
def test_one_class_is_refused(labels, count):
    with pytest.raises(FaultcastError, match=f"{count} are defective"):
        train(np.ones((len(labels), 3)), np.array(labels))


def test_scoring_needs_no_training_library(exported):
    program = (
        "import sys, numpy, pathlib; "
        "from faultcast.models.scorers.ldfr.scoring import LDFRScorer;"
        "LDFRScorer(pathlib.Path(sys.argv[1])).predict(numpy.ones((1, 6)));"
        "print({'torch', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    root = Path(__file__).parents[2]
    assert (
        subprocess.check_output([sys.executable, "-c", program, exported], cwd=root).strip()
        == b"set()"
    )
