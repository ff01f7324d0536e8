import lightgbm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from faultcast.mining.features.table import COLUMN, FEATURES
from faultcast.mining.support.arrays import read_arrays, write_arrays
from faultcast.models.ranker.levels import Levels
from faultcast.models.ranker.lines import hotspots
from faultcast.models.ranker.model import Ranker, combine_risks
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.training.fitting import adapt
from faultcast.models.training.labels import Labels, found_share
from faultcast.models.trees.boosting import boost


@pytest.fixture(scope="module")
def builtin():
    return load_model(BUILTIN).ranker


def labelled(defective):
    count = len(defective)
    return Labels(np.arange(count), defective, np.ones(count), np.zeros(count))


def test_the_built_in_model_is_at_most_10_mb():
    assert sum(file.stat().st_size for file in BUILTIN.rglob("*")) <= 10_000_000


def test_a_ranker_scores_the_same_after_saving(builtin, tmp_path):
    rows = np.random.default_rng(0).poisson(3, (50, len(FEATURES)))
    write_arrays(tmp_path / "ranker.npz", builtin.to_arrays())
    assert (
        Ranker.from_arrays(read_arrays(tmp_path / "ranker.npz")).risks(rows).tolist()
        == builtin.risks(rows).tolist()
    )


def test_exported_trees_give_the_fitted_ones_scores(monkeypatch):
    fitted, train = [], lightgbm.train

    def remember(*arguments):
        fitted.append(train(*arguments))
        return fitted[0]

    monkeypatch.setattr(lightgbm, "train", remember)
    rows = np.random.default_rng(0).poisson(5, (1000, 8)).astype(np.float32)
    trees = boost(rows, rows[:, 0] > rows[:, 1], np.ones(1000), {"num_iterations": 20})
    assert trees.total(rows) == pytest.approx(fitted[0].predict(rows, raw_score=True))


def test_adapting_follows_the_evidence_and_little_evidence_moves_little(builtin):
    random = np.random.default_rng(0)
    rows, nulls = np.ones((20_000, len(FEATURES))), builtin.features.index("nulls")
    rows[:, COLUMN["nulls"]] = 20 * random.integers(0, 2, len(rows))
    defective = random.random(len(rows)) < np.where(rows[:, COLUMN["nulls"]], 0.1, 0.5)
    much = adapt(builtin, rows, labelled(defective), penalty=600)
    assert roc_auc_score(defective, much.risks(rows)) > 0.7
    assert much.risks(rows).mean() == pytest.approx(defective.mean(), abs=0.005)
    little = adapt(builtin, rows, labelled(defective[:20]), penalty=600)
    shift = np.abs(little.weights - builtin.weights)[nulls]
    assert shift < np.abs(much.weights - builtin.weights)[nulls] / 10


def test_a_young_row_counts_by_the_share_of_defects_found_at_its_age():
    waited = np.array([10, 30, *[100] * 998])
    shares = found_share(waited, waited < 100, np.array([5, 20, 40]))
    assert shares == pytest.approx([0.02, 0.5, 1], abs=0.001)


@given(st.lists(st.floats(0.01, 0.9), min_size=1, max_size=30), st.floats(1, 2))
def test_a_change_is_between_its_riskiest_file_and_independent_files(risks, overlap):
    combined = combine_risks(np.array(risks), overlap)
    assert max(risks) <= combined <= 1 - np.prod(1 - np.array(risks)) + 1e-12


def test_high_is_rare_and_what_is_below_the_average_is_low():
    risks = np.linspace(0.05, 0.5, 100)
    named = list(map(Levels.of(risks).level, risks))
    assert [named.count(level) for level in ("low", "medium", "high")] == [50, 44, 6]


@given(st.lists(st.floats(0.001, 0.99), min_size=1), st.floats(0.01, 1))
def test_a_level_agrees_with_the_average_beside_it(recent, risk):
    levels = Levels.of(recent)
    if levels.level(risk) == "low":
        assert risk <= min(levels.usual, 0.3)
    if levels.level(risk) == "high":
        assert risk > max(levels.usual, 0.3)


@pytest.mark.parametrize(
    ("usual", "high", "risk"), [(0.17, 0.5, 0.21), (0.05, 0.1, 0.15), (0.8, 0.9, 0.5)]
)
def test_these_risks_are_neither_low_nor_high(usual, high, risk):
    assert Levels(usual=usual, high=high).level(risk) == "medium"


def test_hotspots_join_near_lines_and_put_the_best_first():
    shares = np.array([3, 3, 4, 4, 9]) / 23
    assert hotspots([2, 4, 10, 11, 40], shares) == [(40, 40), (10, 11), (2, 4)]


def test_a_ranker_that_names_an_unknown_feature_is_refused(builtin):
    arrays = builtin.to_arrays() | {"features": np.array(["moon_phase"])}
    with pytest.raises(ValueError, match="unknown feature moon_phase"):
        Ranker.from_arrays(arrays)
