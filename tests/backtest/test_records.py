"""The checks' record and the forecast's, and the sentences about them."""

from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

from faultcast.bot.report.backtest.wording import findings
from faultcast.models.backtest.checks import CheckRecord, check_record
from faultcast.models.backtest.evaluation import Estimate, LevelShare
from faultcast.models.backtest.forecast import ListResult, forecast_record, judge_list, plain_lists


def share(changes, defective):
    return LevelShare(changes=changes, defective=defective)


def summary(high=(0, 0), medium=(0, 0), finding="better", checks=None, forecast=None):
    levels = {"high": share(*high), "medium": share(*medium)}
    results = SimpleNamespace(finding=finding, levels=levels, training_gain=None, gain={})
    return SimpleNamespace(results=results, checks=checks, forecast=forecast)


def test_the_checks_record_counts_each_inspected_change_once(predictions):
    rows = predictions(
        commit=list("aabbcdefg"), defective=np.array([1, 1, 0, 1, 0, 1, 0, 0, 1], bool)
    )
    checks = {
        "a": ["guard-removed", "guard-removed"],
        "b": ["guard-removed", "bound-changed"],
        "c": ["guard-removed"],
        "d": [],
        "e": [],
        "f": [],
    }
    record = check_record(rows, checks)
    assert (record.with_check, record.without) == (share(3, 2), share(3, 1))
    assert list(record.kinds.items()) == [
        ("guard-removed", share(3, 2)),
        ("bound-changed", share(1, 1)),
    ]
    assert findings(summary(checks=record)) == [
        "Among changes of at most 20 lines of code, 67% of the 3 with a check needed a fix, "
        "and 33% of the 3 without."
    ]


@pytest.mark.parametrize(("with_check", "without"), [(0, 4), (4, 0)])
def test_checks_are_not_compared_with_nothing(with_check, without):
    record = CheckRecord(with_check=share(with_check, 0), without=share(without, 0), kinds={})
    assert findings(summary(checks=record)) == []


def test_a_plan_reads_by_score_for_each_line_up_to_a_fifth_of_them():
    scores = np.array([0.9, 0.8, 0.7, 0.2, 0.1])
    lines = np.array([6000, 1000, 1000, 1000, 1000])
    result = judge_list(scores, lines, fixed=np.array([1, 0, 1, 0, 1], bool))
    assert result.model_dump() == pytest.approx(
        {"auc": 3 / 6, "average_precision": (1 + 2 / 3 + 3 / 5) / 3, "found_in_plan": 1 / 3}
    )


def test_the_plain_lists():
    columns = {"lines": [10, 30], "changes_last_year": [4, 2], "fixes_last_year": [0, 1]}
    lists = plain_lists({name: np.array(column) for name, column in columns.items()})
    assert {name: scores.tolist() for name, scores in lists.items()} == {
        "size": [10, 30],
        "recent_changes": [4, 2],
        "size_times_changes": [40, 60],
        "recent_fixes": [0, 1],
    }


def forecast_of_ten_files(fixed_files):
    """Faultcast lists the fixed files first, and the built-in model lists them last."""
    lists = {"faultcast": np.linspace(1, 0.1, 10), "builtin": np.linspace(0.1, 1, 10)}
    return forecast_record(lists, np.full(10, 100), np.arange(10) < fixed_files, seed=0)


def test_the_forecast_record_judges_every_list():
    record = forecast_of_ten_files(5)
    assert (record.files, record.fixed_files) == (10, 5)
    last_five = (1 / 6 + 2 / 7 + 3 / 8 + 4 / 9 + 5 / 10) / 5
    assert {name: result.model_dump() for name, result in record.methods.items()} == {
        "faultcast": pytest.approx({"auc": 1, "average_precision": 1, "found_in_plan": 2 / 5}),
        "builtin": pytest.approx({"auc": 0, "average_precision": last_five, "found_in_plan": 0}),
    }
    assert record.training_gain == Estimate(value=1, low=1, high=1)


@pytest.mark.parametrize("fixed_files", [4, 10])
def test_a_forecast_record_needs_five_fixed_files_and_a_clean_one(fixed_files):
    assert forecast_of_ten_files(fixed_files) is None


@pytest.mark.parametrize(
    ("gain", "words"),
    [
        ((0.05, 0.01, 0.09), "did better than the built-in one: AUC +0.050 (+0.01 to +0.09)"),
        ((0.02, 0, 0.04), "was no clear gain on the built-in one: AUC +0.020 (+0.00 to +0.04)"),
        ((-0.05, -0.09, -0.01), "did worse than the built-in one: AUC -0.050 (-0.09 to -0.01)"),
    ],
)
def test_the_forecasts_gain_is_told_by_its_interval(gain, words):
    value, low, high = gain
    equal = ListResult(auc=0.7, average_precision=0.3, found_in_plan=0.4)
    methods = dict.fromkeys(["faultcast", *plain_lists(defaultdict(int))], equal)
    forecast = SimpleNamespace(
        training_gain=Estimate(value=value, low=low, high=high), methods=methods
    )
    assert set(findings(summary(forecast=forecast))) == {
        f"For the forecast, the trained model {words}.",
        "No plain list beats the forecast here, on any of its three measures.",
    }


@pytest.mark.parametrize(("defective", "rate"), [(2, "20%"), (3, "30%")])
def test_high_changes_that_fared_no_worse_than_medium_ones_are_told(defective, rate):
    assert findings(summary(high=(10, defective), medium=(20, 6))) == [
        f"High changes fared no worse than medium ones here: {rate} needed a fix, against 30%. "
        "Treat the two levels alike."
    ]


def test_levels_that_held_or_cannot_be_compared_get_no_sentence():
    assert findings(summary(high=(10, 4), medium=(20, 6))) == []
    assert findings(summary(high=(0, 0), medium=(20, 6))) == []
    assert findings(summary(high=(10, 0), medium=(0, 0))) == []
    assert findings(summary(high=(10, 0), medium=(20, 6), finding="too few defects")) == []
