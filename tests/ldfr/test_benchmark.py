import csv

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.ldfr import data
from benchmarks.ldfr.__main__ import main
from benchmarks.ldfr.classifiers import KernelNaiveBayes
from benchmarks.ldfr.measures import inspected, measure
from benchmarks.ldfr.ranks import scott_knott, two_rounds
from benchmarks.ldfr.rivals import boosting
from benchmarks.ldfr.variants import best_f2_cut, out_of_bag
from faultcast.models.scorers.ldfr.presets import PRESETS
from faultcast.models.scorers.ldfr.training import Forest
from faultcast.models.scorers.ldfr.triplets import Task


@pytest.fixture
def folder(tmp_path):
    (tmp_path / data.FOLDER).mkdir()
    for seed, name in enumerate(["one-1.0", "two-1.0"]):
        metrics = np.random.default_rng(seed).integers(1, 50, size=(60, 81))
        metrics[:16, :6] += 25
        lines = ["@RELATION made-up", *(f"@ATTRIBUTE m{i} REAL" for i in range(81))]
        lines += ["@ATTRIBUTE isBug {YES,NO}", "@DATA"]
        lines += [
            ",".join([*map(str, r), "YES" if i < 16 else "NO"]) for i, r in enumerate(metrics)
        ]
        (tmp_path / data.FOLDER / f"{name}--CK_NET_PROC.arff").write_text("\n".join(lines))
    return tmp_path


def run(folder, options, out="out"):
    return CliRunner().invoke(main, [str(folder), "--out", str(folder / out), *options.split()])


def test_flagged_rows_are_read_first_and_smallest_first():
    loc = np.array([150, 5, 4, 1, 30, 10])  # a fifth is 40 lines
    flagged = np.array([0, 0, 0, 0, 1, 0], dtype=bool)
    labels = np.array([1, 0, 1, 0, 1, 0], dtype=bool)
    assert np.flatnonzero(inspected(flagged, loc)).tolist() == [1, 2, 3, 4]
    assert measure(flagged, labels, loc) == pytest.approx((1, 1 / 3, 5 / 13, 1 / 2, 2 / 3, 5 / 8))


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_the_plain_measures_are_those_of_scikit_learn(rows):
    flagged, labels = np.array(rows).T
    expected = precision_recall_fscore_support(
        labels, flagged, beta=2, average="binary", zero_division=0
    )
    assert measure(flagged, labels, np.ones(len(rows)))[:3] == pytest.approx(expected[:3])


def test_methods_with_a_negligible_difference_share_a_rank():
    spread = np.array([-1.0, 0, 1])
    samples = {"low": spread, "top": spread + 5.1, "close": spread + 5, "mid": spread + 0.3}
    assert scott_knott(samples) == {"top": 1, "close": 1, "mid": 2, "low": 3}


def test_the_second_round_counts_wins_not_margins():
    narrow, wide = {"a": [0.51], "b": [0.5]}, {"a": [0.0], "b": [1.0]}
    assert two_rounds([narrow, narrow, narrow, wide]) == {"a": 1, "b": 2}


def test_the_cut_is_a_fifth_of_the_best_expected_f2():
    assert best_f2_cut(np.array([0.05, 0.6, 0.35])) == pytest.approx(0.95 / (4 + 2))


def test_out_of_bag_scores_are_those_of_scikit_learn():
    rows = np.random.default_rng(0).random((40, 3), dtype=np.float32)
    labels, forest = rows[:, 1] > 0.6, RandomForestClassifier(30, random_state=0)
    expected = clone(forest).set_params(oob_score=True).fit(rows[:, 1:], labels)
    scores = out_of_bag(Forest(slice(1, None), forest.fit(rows[:, 1:], labels)), rows)
    np.testing.assert_allclose(scores, expected.oob_decision_function_[:, 1])


def test_kernel_naive_bayes_separates_a_class_with_two_modes():
    values = np.array([-5.1, -5, -4.9, 4.9, 5, 5.1, -0.2, 0, 0.2])
    model = KernelNaiveBayes().fit(np.column_stack([values, np.zeros(9)]), np.abs(values) > 1)
    assert model.predict(np.array([[-5, 0], [0, 0], [5, 0]])).tolist() == [True, False, True]


def test_a_halving_is_stratified_disjoint_and_shared_by_the_families(folder):
    [dataset] = data.load(folder, "one-*")
    whole, ck = data.trial(dataset, "all", 3), data.trial(dataset, "ck", 3)
    assert (whole.split.train.labels.sum(), whole.test_labels.sum()) == (8, 8)
    assert len(np.unique(np.vstack([whole.split.train.metrics, whole.split.test]), axis=0)) == 60
    np.testing.assert_array_equal(ck.split.test, whole.split.test[:, :6])
    np.testing.assert_array_equal(ck.test_loc, whole.split.test[:, 6])


def test_every_method_runs(folder, monkeypatch):
    monkeypatch.setitem(PRESETS, "paper", replace(PRESETS["paper"], schedule=((20, 1e-5),)))
    assert run(folder, "--only one-* --repeats 1 --family ck").exit_code == 0
    header, *rows = csv.reader((folder / "out/results.csv").read_text().splitlines())
    assert ",".join(header) == (
        "dataset,family,method,repeat,precision,recall,f2,ea_precision,ea_recall,ea_f2"
    )
    f2 = {row[2]: float(row[6]) for row in rows}
    assert len(f2) == len(rows) == 33
    assert f2["everything"] == pytest.approx(40 / 62, abs=1e-6)
    assert f2["ldfr"] > f2["everything"]
    assert (folder / "out/ranks.png").read_bytes().startswith(b"\x89PNG")


def test_a_resumed_run_gives_the_rows_of_a_whole_one(folder):
    options = "--repeats 1 --family ck --group default"
    run(folder, f"{options} --only two-*")
    run(folder, options)
    run(folder, options, "whole")
    resumed, whole = (
        sorted((folder / out / "results.csv").read_text().splitlines()) for out in ("out", "whole")
    )
    assert resumed == whole
    assert len(whole) == 1 + 2 * 5


@pytest.mark.parametrize(
    ("options", "message"), [("--only three", "matches 'three'"), ("--device cuda", "no GPU")]
)
def test_bad_options_get_one_message(folder, monkeypatch, options, message):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    result = run(folder, options)
    assert result.exit_code == 2
    assert message in result.output


def test_a_booster_that_cannot_start_flags_nothing():
    split = data.Split(Task(np.ones((32, 2)), np.arange(32) < 16, 0), np.ones((3, 2)))
    assert {name: flags.tolist() for name, flags in boosting(split).items()} == {
        name: [False] * 3 for name in ("adaboost", "rusboost", "easy-ensemble")
    }
