"""Which checks stand above the fold, and in what order."""

from msgspec.structs import replace

from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.models.ranker.checks import rank_checks
from faultcast.syntax.differences.records import Difference, Kind, Place, Trait, described


def check(line, kind=Kind.VALUE_CHANGED, **more):
    description = described("new", f"line {line}")
    return Difference(kind, "A.java", line, line, None, description, id=str(line), **more)


def ranked(*checks, is_low, tested=None, **options):
    """The lines above the fold, below it and muted."""
    evidence = ChangeEvidence(0.1, (), checks, (), (), {}, (), False, (), tested or {})
    unnoticed = (key for key, answer in evidence.tested.items() if answer == "unnoticed")
    evidence = replace(evidence, missing_tests=frozenset(unnoticed))
    groups = rank_checks(evidence, is_low=is_low, **options)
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


def test_the_edit_that_brings_most_new_code_leads_and_rearranged_code_does_not():
    rearranged = check(1, trait=Trait.REARRANGED, novelty=900)
    assert ranked(rearranged, check(2), check(3, novelty=4), is_low=False)[0] == [3]


def test_the_first_checks_are_spread_over_functions():
    checks = [replace(check(line, novelty=4 - line), function="f") for line in (1, 2, 3)]
    assert ranked(*checks, check(4), is_low=True)[1] == [1, 4, 2, 3]


def test_a_fact_beyond_the_diff_earns_a_place_in_a_low_risk_change():
    known = check(2, facts=(described("public gone", "f"),))
    assert ranked(check(1), known, is_low=True) == [[2], [1], []]


def test_a_check_with_unchanged_callers_leads_but_earns_no_place_of_its_own():
    shared = check(2, context=(described("shared", "f", 9),))
    assert ranked(check(1, novelty=4), shared, is_low=False)[0] == [2]
    assert ranked(check(1), shared, is_low=True)[0] == []
