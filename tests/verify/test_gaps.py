"""Which unnoticed edits call for a test, and which stay in the fold."""

import pytest

from faultcast.bot.verify.gaps import missing_tests
from faultcast.bot.verify.results import Answer
from faultcast.mining.git.records import Change, MergedCommit
from faultcast.syntax.differences.records import Difference, Kind

UNNOTICED = Answer(tested="unnoticed")


def rising(*edits, message="Accept hex input", merged=()):
    """Each edit is a kind, a function and an answer. Gives the numbers of those that rise."""
    checks = [
        Difference(kind, "a.py", number, number, function, id=str(number))
        for number, (kind, function, _) in enumerate(edits, 1)
    ]
    answers = {check.id: edit[-1] for check, edit in zip(checks, edits, strict=True)}
    change = Change("c", 0, "", message, tuple(MergedCommit("m", text) for text in merged))
    return sorted(map(int, missing_tests(checks, answers, change)))


@pytest.mark.parametrize(
    ("message", "merged", "is_tidying"),
    [
        ("fix: round down", [], False),
        ("", [], False),
        ("refactor(url): decouple from the parser", [], True),
        ("Merge pull request #4 from a/b\n\nSimplify the parser", ["One", "Two"], True),
        ("Run the linter", ["Accept hex input"], False),
    ],
)
def test_a_refactoring_raises_only_a_changed_bound_or_code_that_never_runs(
    message, merged, is_tidying
):
    edits = [
        (Kind.BOUND_CHANGED, "f", UNNOTICED),
        (Kind.CALL_CHANGED, "g", Answer(tested="not-run")),
        (Kind.CALL_CHANGED, "h", UNNOTICED),
    ]
    assert rising(*edits, message=message, merged=merged) == ([1, 2] if is_tidying else [1, 2, 3])


def test_a_helping_statement_stays_folded_but_an_untested_case_rises():
    pinned = (Kind.CALL_CHANGED, "f", Answer(tested="noticed"))
    helping = (Kind.STATEMENT_ADDED, "f", UNNOTICED)
    assert rising(helping) == [1]
    assert rising(helping, pinned) == []
    assert rising(helping, pinned, (Kind.CONDITION_ADDED, "f", UNNOTICED)) == [3]


def test_a_large_change_raises_only_new_cases():
    rewrites = [(Kind.VALUE_CHANGED, f"f{number}", UNNOTICED) for number in range(4)]
    assert rising((Kind.EXIT_ADDED, "g", UNNOTICED), *rewrites) == [1]


def test_an_objects_description_and_a_rewritten_function_stay_folded():
    together = Answer(tested="unnoticed", trial={"alteration": "together"})
    assert rising((Kind.NEW_CODE, "__repr__", UNNOTICED), (Kind.EXIT_ADDED, "f", together)) == []
