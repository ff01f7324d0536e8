"""Which checks are shown, and in what order."""

from types import SimpleNamespace

import numpy as np

from faultcast.models.ranker.checks import choose_checks
from faultcast.syntax.differences.findings import Kind


def shown(*found, is_low=False):
    """Each is a kind, a line and a chance. Returns the lines of those that are chosen."""
    checks = [
        SimpleNamespace(kind=kind, path="A.java", start=line, end=line + 1, text=f"At {line}.")
        for kind, line, _ in found
    ]
    chances = np.array([chance for *_, chance in found])
    return [check.start for check in choose_checks(checks, chances, is_low)]


def test_the_three_likeliest_come_first():
    found = [(Kind.VALUE_CHANGED, 10 * place, place / 100) for place in range(1, 6)]
    assert shown(*found) == [50, 40, 30]


def test_one_place_gets_one_check():
    assert shown((Kind.VALUE_CHANGED, 10, 0.2), (Kind.CALL_CHANGED, 11, 0.3)) == [11]


def test_a_new_exit_says_more_than_a_changed_value_beside_it():
    found = [
        (Kind.VALUE_CHANGED, 10, 0.3),
        (Kind.CALL_CHANGED, 20, 0.2),
        (Kind.EXIT_ADDED, 11, 0.1),
    ]
    assert shown(*found) == [11, 20]


def test_a_low_change_keeps_likely_checks_and_lost_protections():
    found = [
        (Kind.VALUE_CHANGED, 10, 0.09),
        (Kind.CALL_CHANGED, 20, 0.11),
        (Kind.LOCK_REMOVED, 30, 0.01),
    ]
    assert shown(*found) == [20, 10, 30]
    assert shown(*found, is_low=True) == [20, 30]
