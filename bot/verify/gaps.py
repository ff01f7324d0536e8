"""Chooses the unnoticed edits for which a test is worth asking.

Tests should pass with and without a refactoring, a shortcut or a helping statement. Those answers
are true, but nobody would act on them, so they stay in the fold.
"""

import re
from collections.abc import Mapping, Sequence

from faultcast.bot.verify.results import Answer
from faultcast.mining.fixes.merges import message_parts
from faultcast.mining.git.records import Change
from faultcast.models.ranker.checks import EASILY_OVERLOOKED
from faultcast.syntax.differences.records import Difference, Kind, Trait

# With these edits, some input is sure to take another way, so there is a case to test.
_ADDED_CASES = (Kind.CONDITION_ADDED, Kind.EXIT_ADDED, Kind.BRANCH_ADDED, Kind.NEW_CODE)
_CHANGED_OPERANDS = ("also needs", "also covers", "no longer needs", "no longer covers")
# Any other edit may only say the same in other words. With more checks than this, most do.
_SMALL_CHANGE = 4
_DESCRIBES_AN_OBJECT = re.compile(r"__(?:repr|str)__|[tT]oString|String|Error|fmt|what")
_TIDYING = re.compile(
    r"\b(?:refactor|clean(?:ed|ing|s)?[ -]?up|tid(?:y|ie)|simplif|renam|moderni[sz]|optimi[sz]"
    r"|speed[ -]?up|faster|perf(?:ormance)?\b|lint|clippy|ruff|mypy|pyright|pyupgrade|typing"
    r"|type (?:hint|annotation)|unused|unnecessary|redundant|dead code|duplicat(?:ed code|ion))"
    r"|^\W*drop\b|^\W*(?:chore|style|types?|docs?)\b",
    re.IGNORECASE,
)


def missing_tests(
    checks: Sequence[Difference], answers: Mapping[str, Answer], change: Change
) -> frozenset[str]:
    """The ids of the checks whose answer shows that a test is missing."""
    answered = [(check, answers[check.id]) for check in checks if check.id in answers]
    # Beside a tested edit or a new case, a plain statement most often only helps that one.
    has_main_edit = {
        (check.path, check.function)
        for check, answer in answered
        if answer.tested == "noticed" or (answer.tested and _changes_a_case(check))
    }
    is_tidying = _is_tidying(change)

    def wants_a_test(check: Difference, answer: Answer) -> bool:
        if answer.tested in (None, "noticed") or _is_minor(check):
            return False
        if answer.tested == "not-run":
            return True
        if answer.trial.alteration == "together" or answer.trial.reach == "exit-taken":
            return False
        if is_tidying:
            return check.kind in EASILY_OVERLOOKED
        is_main_edit = bool(check.function) and (check.path, check.function) not in has_main_edit
        return _changes_a_case(check) or (is_main_edit and len(checks) <= _SMALL_CHANGE)

    return frozenset(check.id for check, answer in answered if wants_a_test(check, answer))


def _changes_a_case(check: Difference) -> bool:
    return check.kind in (*EASILY_OVERLOOKED, *_ADDED_CASES) or check.pattern in _CHANGED_OPERANDS


def _is_minor(check: Difference) -> bool:
    """A declaration, a helping variable, moved code, or the text that describes an object."""
    return (
        check.kind is Kind.DECLARATION_CHANGED
        or check.trait in (Trait.HELPING_VARIABLE, Trait.ONLY_MOVED, Trait.REARRANGED)
        or bool(_DESCRIBES_AN_OBJECT.fullmatch(check.function or ""))
    )


def _is_tidying(change: Change) -> bool:
    """Whether the pull request's title, or else most of its commits, say that behaviour stays."""
    own = message_parts(change.message)
    subjects = [own.subject, *(message_parts(commit.message).subject for commit in change.merged)]
    votes = [bool(_TIDYING.search(subject)) for subject in subjects]
    return (bool(own.branch) and votes[0]) or 2 * sum(votes) > len(votes)
