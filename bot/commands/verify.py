"""`faultcast verify`: undoes each edit of a change, and asks whether the tests notice."""

import logging
import math
import os
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from faultcast.bot.commands.score import examine_range
from faultcast.bot.commands.testing import ChangeUnderTest
from faultcast.bot.report.schema import Report, Trial
from faultcast.bot.verify.command import TestCommand
from faultcast.bot.verify.environment import refuse_privileged_event
from faultcast.bot.verify.gaps import missing_tests
from faultcast.bot.verify.results import Answer
from faultcast.bot.verify.scratch import scratch_copy
from faultcast.bot.verify.session import Session
from faultcast.bot.verify.trials import CheckToTry, try_targets
from faultcast.mining.git.records import Change
from faultcast.mining.support.errors import FaultcastError
from faultcast.syntax.alterations.crashing import probe_of
from faultcast.syntax.alterations.member_versions import Edit
from faultcast.syntax.alterations.undoing import FileUndoer
from faultcast.syntax.differences.merging import MOVING, REPLACING
from faultcast.syntax.differences.records import Difference, Kind, Trait

log = logging.getLogger(__name__)


def verify_range(
    repo: Path,
    base: str | None,
    head: str | None,
    model: Path | None,
    command: Sequence[str],
    *,
    budget: float = 5.0,
    coverage: Sequence[Path] = (),
    folder: Path | None = None,
    use_cache: bool = False,
    staged: bool = False,
) -> Report:
    """The change is chosen as for `score_range`, and `budget` is in minutes.

    The command runs in a copy of `folder`. That is `repo`, unless the history is in another clone.
    """
    _check_request(command, budget)
    deadline = time.monotonic() + 60 * budget
    with examine_range(repo, base, head, model, use_cache, staged) as (repository, change):
        under_test = ChangeUnderTest(repository, change)
        not_run = under_test.not_run(coverage, folder)
        checks = [check for check in under_test.in_order() if check.id not in not_run]
        targets = _targets(under_test, checks, change.commits)
        answers = {check.id: Answer(trial=Trial(unknown="cannot-alter")) for check in checks}
        if not targets:
            log.info("This change has no edit to try, so no tests were run.")
            return under_test.report(answers | not_run, is_verified=True)
        log.info("Copying the working tree.")
        revisions = change.revisions
        with scratch_copy(
            repository,
            folder or repo,
            revisions.head,
            revisions.contents,
            is_on_disk=not (head or staged or folder),
        ) as scratch:
            runner = TestCommand(command, scratch)
            tests = change.evidence.tests if runner.takes_tests else ()
            named = tuple(test.path for test in tests if scratch.has(test.path))
            reachable = [target for target in targets if scratch.has(target.path)]
            session = Session(runner, scratch, deadline)
            answers |= try_targets(
                session, reachable, named, lambda path: not change.scope.skip_reason(path)
            )
            log.info("Runs of the command: %d.", session.runs)
        # A check that only says that code is new gives the reason why its branch was not tried.
        answers |= {
            each.replaces: Answer(trial=Trial(unknown=answers[key].trial.unknown))
            for key, each in under_test.new_code.items()
            if each.replaces and key in answers and answers[key].trial.unknown
        }
        return under_test.report(answers | not_run, is_verified=True)


def _check_request(command: Sequence[str], budget: float) -> None:
    refuse_privileged_event()
    if os.name != "posix":
        raise FaultcastError("verify needs Linux or macOS. On Windows, run it under WSL.")
    if not command:
        raise FaultcastError("The test command is empty. Give the one that runs the tests.")
    if not 0 < budget < math.inf:
        raise FaultcastError("The budget must be a number of minutes above 0.")


def _targets(
    change: ChangeUnderTest, checks: Sequence[Difference], commits: Change
) -> list[CheckToTry]:
    """Those of the checks whose edit can be undone or disabled."""
    undoer_of = cache(lambda path: FileUndoer(change.files[path]))
    # Only a check that could rise above the fold is worth a run to see whether the tests reach it.
    all_unnoticed = {check.id: Answer(tested="unnoticed") for check in checks}
    could_rise = missing_tests(checks, all_unnoticed, commits)
    targets = []
    for check in checks:
        lines = check.new or (check.start, check.start)
        if new := change.new_code.get(check.id):
            edit, alterations = None, new.disabling.alterations
            probe = probe_of(new.disabling.code, new.disabling.statement, is_new=True)
        elif _has_effect_alone(check):
            others = [
                _edit_of(other)
                for other in change.checks.values()
                if other.path == check.path and other.id not in change.new_code
            ]
            edit, undoer = _edit_of(check), undoer_of(check.path)
            alterations, probe = undoer.undo(edit, others), undoer.probe(edit)
        else:
            continue
        probe = probe if check.id in could_rise else None
        targets.append(CheckToTry(check.id, check.path, lines, alterations, probe, edit))
    return [target for target in targets if target.alterations]


def _edit_of(check: Difference) -> Edit:
    return Edit(check.old, check.new, is_replaced=check.pattern in REPLACING)


def _has_effect_alone(check: Difference) -> bool:
    """A function or variable that came or went matters only through the edits that use it.

    Code that moved to another function would run twice if it were put back.
    """
    if check.trait in (Trait.ONLY_MOVED, Trait.HELPING_VARIABLE) or check.pattern in MOVING:
        return False
    if check.kind is Kind.DECLARATION_CHANGED:
        return bool(check.old and check.new)
    return check.kind not in (Kind.NEW_CODE, Kind.DELETED_CODE) and bool(check.old or check.new)
