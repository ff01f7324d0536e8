"""Which checks stand above the fold, and in what order."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.models.ranker.checks import CheckOrder, rank_checks
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.syntax.differences.records import Difference, Kind, Place, described


def check(line, kind=Kind.VALUE_CHANGED, **more):
    description = described("new", f"line {line}")
    return Difference(kind, "A.java", line, line, None, description, id=str(line), **more)


def ranked(*checks, is_low, tested=None, **options):
    """The lines above the fold, below it and muted. The model finds earlier checks likelier."""
    evidence = ChangeEvidence(0.1, (), checks, (), (), {}, (), False, (), tested or {})
    unnoticed = (key for key, answer in evidence.tested.items() if answer == "unnoticed")
    evidence = replace(evidence, missing_tests=frozenset(unnoticed))
    order = SimpleNamespace(chances=lambda rows: -np.arange(len(rows)))
    groups = rank_checks(order, evidence, is_low=is_low, **options)
    return [[each.start for each in group] for group in groups]


def test_a_plain_check_stands_above_the_fold_only_if_it_leads_a_risky_change():
    assert ranked(check(1), check(2), is_low=True) == [[], [1, 2], []]
    assert ranked(check(1), check(2), is_low=False) == [[1], [2], []]


def test_what_the_diff_does_not_show_comes_first_and_nothing_is_dropped():
    checks = [check(line, Kind.GUARD_REMOVED) for line in (1, 2, 3)]
    left_behind = check(4, elsewhere=(Place("B.java", 7, 7),))
    assert ranked(check(9), *checks, left_behind, is_low=True) == [[4, 1, 2], [3, 9], []]


def test_an_edit_that_no_test_notices_rises_and_one_that_a_test_pins_sinks():
    checks = check(1, Kind.BOUND_CHANGED), check(2), check(3)
    assert ranked(*checks, is_low=True, tested={"1": "noticed", "3": "unnoticed"}) == [
        [3],
        [2, 1],
        [],
    ]


def test_a_muted_check_is_kept_apart():
    checks = check(1, Kind.GUARD_REMOVED), check(2)
    assert ranked(*checks, is_low=True, is_muted=lambda kind, _: kind == "guard-removed") == [
        [],
        [2],
        [1],
    ]


def test_a_new_kind_of_check_shifts_no_column_of_a_stored_order():
    order = CheckOrder.from_arrays(load_model(BUILTIN).check_order.to_arrays())
    row = {"guard-removed": 1, "span_lines": 4, "member_statements": 30}
    assert order.chances([row]) == order.chances([{"kind-of-tomorrow": 1} | row])
    assert order.chances([row]) != order.chances([{}])
