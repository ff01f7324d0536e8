import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.lines import hit_chance
from faultcast.models.backtest.evaluation import evaluate
from faultcast.models.backtest.measures import Resampled, resample


def once(defective):
    rows = len(defective)
    return Resampled(np.array(defective, bool), np.arange(rows), np.ones((rows, 1)))


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 6), st.integers(0, 4)), min_size=4))
def test_a_resample_measures_as_its_repeated_rows_do(rows):
    defective, scores, change = map(np.array, zip(*rows, strict=True))
    draws = resample(5, seed=0)[:, :4]
    labelled = Resampled(defective, change, draws)
    assume(0 < defective.sum() < len(rows))
    for at, counts in enumerate(draws[change].astype(int).T):
        labels, repeated = np.repeat(defective, counts), np.repeat(scores, counts)
        if 0 < labels.sum() < len(labels):
            assert labelled.auc(scores)[at] == pytest.approx(roc_auc_score(labels, repeated))
            assert labelled.average_precision(scores)[at] == pytest.approx(
                average_precision_score(labels, repeated)
            )


@given(st.lists(st.tuples(st.booleans(), st.integers(10, 200)), min_size=1), st.integers(0, 99))
def test_recall_is_that_of_reading_row_by_row(rows, seed):
    defective, effort = map(np.array, zip(*rows, strict=True))
    assume(defective.any())
    risk = np.random.default_rng(seed).random(len(rows))
    order = np.argsort(-risk)
    read = order[effort[order].cumsum() <= 0.2 * effort.sum()]
    [recall] = once(defective).recall_at_effort(risk, effort)
    assert recall == pytest.approx(defective[read].sum() / defective.sum())


def test_tied_rows_share_their_defects_whatever_their_order():
    for defective in ([1] + [0] * 9, [0] * 9 + [1]):
        assert once(defective).recall_at_effort(np.ones(10), np.full(10, 10)) == pytest.approx(0.2)


def test_calibration_error_weighs_each_bin_by_its_rows():
    risks = np.array([0.05, 0.05, 0.05, 0.55, 0.55, 1.0])
    error = once([0, 0, 0, 1, 0, 1]).calibration_error(risks)
    assert error == pytest.approx((3 * 0.05 + 2 * 0.05 + 0) / 6)


def test_orders_and_first_files_count_defective_changes_of_three_files(predictions):
    rows = predictions(
        commit=list("zzzaaabbccc"),
        path=list("CABCABABABC"),
        rank=[1, 2, 3, 1, 2, 3, 1, 2, 1, 2, 3],
        risk=[0.5, 0.2, 0.1, 0.4, 0.3, 0.05, 0.3, 0.1, 0.35, 0.2, 0.1],
        level=["high", "medium", "low"] * 2 + ["low"] * 5,
        change_level=["high"] * 3 + ["medium"] * 3 + ["low"] * 5,
        lines_added=[90, 0, 10, 40, 30, 0, 1, 1, 1, 1, 1],
        lines_added_risk=[0.3, 0.1, 0.2, 0.2, 0.2, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1],
    )
    results = evaluate(rows, np.array([1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0], bool), seed=0)
    first = {name: it["first_file_right"].value for name, it in results.methods.items()}
    assert (first["faultcast"], first["lines_added"], first["alphabetical"]) == (0.5, 1, 0.5)
    assert results.methods["faultcast"]["change_auc"].value == pytest.approx(2 / 3)
    assert {name: tuple(it.model_dump().values()) for name, it in results.orders.items()} == {
        "risk": pytest.approx((0.5, 1.5, (100 / 130 + 90 / 100) / 2)),
        "risk_per_effort": pytest.approx((0, 2.5, (1 + 90 / 100) / 2)),
        "flagged_then_shortest": pytest.approx((0.5, 1.5, (110 / 130 + 40 / 100) / 2)),
        "alphabetical": pytest.approx((0.5, 2, (1 + 40 / 100) / 2)),
    }
    assert [(it.changes, it.defective) for it in results.levels.values()] == [
        (1, 1),
        (1, 1),
        (2, 1),
    ]


@pytest.mark.parametrize(
    ("defects", "ours", "theirs", "finding"),
    [
        (10, 0.9, 0.1, "better"),
        (10, 0.1, 0.9, "worse"),
        (10, 0.9, 0.9, "unclear"),
        (9, 0.9, 0.1, "too few defects"),
    ],
)
def test_the_verdict(predictions, defects, ours, theirs, finding):
    defective = np.arange(40) < defects
    rows = predictions(
        commit=np.arange(40),
        risk=np.where(defective, ours, 0.5),
        lines_added_risk=np.where(defective, theirs, 0.5),
    )
    assert evaluate(rows, defective, seed=0).finding == finding


def test_the_gain_is_paired_and_whole_changes_are_resampled(predictions):
    dice = np.random.default_rng(0)
    risk, defective = dice.random(60), dice.random(60) < 0.3

    def measured(copies):
        commit, scores, labels = (np.repeat(it, copies) for it in (np.arange(60), risk, defective))
        return evaluate(predictions(commit=commit, risk=scores, lines_added_risk=scores), labels, 0)

    single, copied = measured(1), measured(5)
    auc = single.methods["faultcast"]["auc"]
    assert auc.high - auc.low > 0.2
    assert copied.methods["faultcast"]["auc"].model_dump() == pytest.approx(auc.model_dump())
    assert single.gain["auc"].model_dump() == {"value": 0, "low": 0, "high": 0}


@pytest.mark.parametrize(
    ("scores", "chance"),
    [([0, 0, 0, 0], 0.5), ([3, 2, 1, 0], 0), ([0, 1, 3, 2], 1), ([3, 0, 1, 1], 0.5)],
)
def test_the_chance_of_a_buggy_top_line_is_exact(scores, chance):
    assert hit_chance(np.array(scores), np.array([0, 0, 0, 1], bool), top=2) == chance
