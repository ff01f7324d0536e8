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

# These choose which code runs, so there is a case that a test could try.
_DECIDING = EASILY_OVERLOOKED | {
    *(Kind.CONDITION_CHANGED, Kind.CONDITION_ADDED, Kind.EXIT_ADDED),
    *(Kind.BRANCH_ADDED, Kind.BRANCH_REMOVED, Kind.NEW_CODE),
}
# In a change with more checks, most rewritten statements only follow from other edits.
_SMALL_CHANGE = 6
_DESCRIBES_AN_OBJECT = re.compile(r"__(?:repr|str)__|[tT]oString|String|Error|fmt|what")
_TIDYING = re.compile(
    r"\b(?:refactor|clean(?:ed|ing|s)?[ -]?up|tid(?:y|ie)|simplif|renam|moderni[sz]|optimi[sz]"
    r"|speed[ -]?up|faster|perf(?:ormance)?\b|lint|clippy|ruff|mypy|pyright|pyupgrade|typing"
    r"|type (?:hint|annotation)|unused|unnecessary|redundant|dead code|duplicat(?:ed code|ion))"
    r"|^\W*(?:chore|style|types?|docs?)\b",
    re.IGNORECASE,
)


def missing_tests(
    checks: Sequence[Difference], answers: Mapping[str, Answer], change: Change
) -> frozenset[str]:
    """The ids of the checks whose answer shows that a test is missing."""
    answered = [(check, answers[check.id]) for check in checks if check.id in answers]
    # Beside a tested edit or a decision, a plain statement most often only helps that one.
    has_main_edit = {
        (check.path, check.function)
        for check, answer in answered
        if answer.tested == "noticed" or (answer.tested and check.kind in _DECIDING)
    }
    is_tidying = _is_tidying(change)

    def wants_a_test(check: Difference, answer: Answer) -> bool:
        if answer.tested in (None, "noticed") or _is_minor(check):
            return False
        if answer.tested == "not-run" or check.kind in EASILY_OVERLOOKED:
            return True
        if (
            is_tidying
            or answer.trial.alteration == "together"
            or answer.trial.reach == "exit-taken"
        ):
            return False
        is_main_edit = bool(check.function) and (check.path, check.function) not in has_main_edit
        return check.kind in _DECIDING or (is_main_edit and len(checks) <= _SMALL_CHANGE)

    return frozenset(check.id for check, answer in answered if wants_a_test(check, answer))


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
