"""Decides for each check whether the tests notice its edit.

1. The tests run on the change as it is, and must pass.
2. Each edit is undone in turn. A failure must repeat, and the tests must pass again after it.
3. If only the named tests were run, all tests get a turn at the edits that those did not notice.
4. An edit that no test noticed counts only with a proof that the tests use its file.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct, field

from faultcast.bot.report.render.escape import log_line
from faultcast.bot.report.schema import Reach, Tested, Trial, WhyUnknown
from faultcast.bot.verify import outputs
from faultcast.bot.verify.command import Focus
from faultcast.bot.verify.proofs import FileUse, Proofs
from faultcast.bot.verify.results import Answer
from faultcast.bot.verify.session import ALL_TESTS, OutOfTime, RunOutcome, Session, Tests
from faultcast.mining.support.output import printable
from faultcast.models.ranker.checks import MAX_CHECKS
from faultcast.syntax.alterations.crashing import Probe
from faultcast.syntax.alterations.member_versions import Edit
from faultcast.syntax.alterations.undoing import Alteration
from faultcast.syntax.languages.secrets import masked

log = logging.getLogger(__name__)

_WHY_UNKNOWN: dict[RunOutcome, WhyUnknown] = {
    RunOutcome.BUILD_FAILED: "does-not-build",
    RunOutcome.UNCLEAR: "unclear-failure",
    RunOutcome.HUNG: "timed-out",
}
_MAX_REPEATS = 4  # of a failure, as far as they fit in one second
_SHOWN_LINES, _SHOWN_COLUMNS = 20, 200


class CheckToTry(Struct, frozen=True):
    """A check to try."""

    id: str
    path: str
    lines: tuple[int, int]
    alterations: Sequence[Alteration]  # The first one that builds is used.
    probe: Probe | None = None
    edit: Edit | None = None  # None for new code

    @property
    def place(self) -> str:
        return f"{printable(self.path)}:{self.lines[0]}"


class _Progress(Struct, eq=False):
    """What is known of one target so far."""

    target: CheckToTry
    answer: Answer = field(default_factory=lambda: Answer(trial=Trial(unknown="budget-spent")))
    tried: Alteration | None = None
    survivor: Alteration | None = None  # The tests passed on it, which is yet to be proved.
    passed: list[Tests] = field(default_factory=list)
    failed: Tests | None = None  # These tests failed on it, which is yet to be confirmed.
    focus: Focus | None = None  # the first of those tests that failed
    failed_at: int = 0  # the number of the last run that failed on it
    reach: Reach | None = None
    is_never_run: bool = False  # All tests passed with a crash at the edit.

    def undid(self, other: "_Progress") -> bool:
        """Whether the altered file that was run for this target lacked the other's edit too."""
        is_same_file = self.target.path == other.target.path
        return bool(is_same_file and self.tried and other.target.edit in self.tried.takes_along)

    def settle(
        self, tested: Tested | None, tests: Tests, unknown: WhyUnknown | None = None
    ) -> None:
        if tested == "unnoticed" and self.is_never_run and not tests:
            tested = "not-run"
        scope: Literal["named", "all"] = "named" if tests else "all"
        tried = self.tried
        how = None if tried is None else "together" if tried.takes_along else tried.how
        trial = Trial(alteration=how, reach=self.reach, tests=scope, unknown=unknown)
        self.answer = Answer(tested=tested, trial=trial)


def try_targets(
    session: Session,
    targets: Sequence[CheckToTry],
    named: Tests,
    is_production: Callable[[str], bool],
) -> dict[str, Answer]:
    """`named` are the test files to try first, if the command can take any."""
    trials = _Trials(session, Proofs(session, is_production), [_Progress(each) for each in targets])
    with suppress(OutOfTime):
        tests = named if named and not trials.problem_with(named) else ALL_TESTS
        if problem := trials.problem_with(tests):
            _show_output(session)
            return {target.id: Answer(trial=Trial(unknown=problem)) for target in targets}
        trials.run(tests)
    return {each.target.id: each.answer for each in trials.progress}


class _Trials(Struct):
    session: Session
    proofs: Proofs
    progress: list[_Progress]
    _checked: set[Tests] = field(default_factory=set)

    def problem_with(self, tests: Tests) -> WhyUnknown | None:
        if tests not in self._checked:
            self._checked.add(tests)
            log.info(
                "Running %s on the change as it is.", "the named tests" if tests else "the tests"
            )
        run = self.session.unchanged(tests)
        if outputs.ran_no_tests(run):
            return "no-tests-ran"
        return None if run.passed else "tests-fail"

    def run(self, tests: Tests) -> None:
        self._try_each(self.progress, tests)
        if tests and (survivors := [each for each in self.progress if each.survivor]):
            with suppress(OutOfTime):
                self._reserve_time()
                if self.problem_with(ALL_TESTS):
                    log.warning("With no files for {tests}, the command fails or runs no tests.")
                else:
                    self._try_each(survivors, ALL_TESTS)
        self.session.reserved_seconds = 0
        survivors = [each for each in self.progress if each.survivor]
        with suppress(OutOfTime):
            self._probe(survivors)
        self.session.reserved_seconds = 0
        for each in survivors:
            with suppress(OutOfTime):
                self._prove(each)

    def _probe(self, survivors: Sequence[_Progress]) -> None:
        """Find out whether the tests reach the unnoticed edits, until the comment is full."""
        places_left = MAX_CHECKS
        for each in survivors:
            target, tests = each.target, each.passed[-1]
            if not (target.probe and places_left):
                continue
            self._reserve_time()
            log.info("Checking whether the tests reach %s.", target.place)
            outcome, _ = self.session.attempt_once({target.path: target.probe.text}, tests)
            if outcome is RunOutcome.TEST_FAILED:
                each.reach = "exit-taken" if target.probe.place == "exit" else "run"
                self.proofs.note_used(target.path, tests)
            elif outcome is RunOutcome.PASSED and target.probe.place == "line":
                each.is_never_run = not tests
            elif outcome is RunOutcome.PASSED:
                each.reach = "never-taken"
            places_left -= each.reach != "exit-taken"

    def _try_each(self, chosen: Sequence[_Progress], tests: Tests) -> None:
        with suppress(OutOfTime):
            for number, each in enumerate(chosen, 1):
                self._reserve_time()
                log.info(
                    "%d/%d: running %s without the edit at %s.",
                    *(number, len(chosen), "the named tests" if tests else "the tests"),
                    each.target.place,
                )
                self._try(each, tests)
        self.session.reserved_seconds = 0
        with suppress(OutOfTime):
            self._confirm_failures(tests)

    def _try(self, each: _Progress, tests: Tests) -> None:
        for alteration in [each.survivor] if each.survivor else each.target.alterations:
            files = {each.target.path: alteration.text}
            outcome, each.focus = self.session.attempt_once(files, tests)
            if outcome is not RunOutcome.BUILD_FAILED:
                break
        each.tried = alteration
        if outcome is RunOutcome.PASSED:
            if not each.survivor:
                each.settle(None, tests, "budget-spent")
            each.survivor = alteration
            each.passed.append(tests)
            return
        each.survivor = None
        if outcome is not RunOutcome.TEST_FAILED:
            each.settle(None, tests, _WHY_UNKNOWN[outcome])
        else:
            each.settle(None, tests, "budget-spent")
            is_repeated = any(
                other.failed == tests and other.tried and other.tried.text == alteration.text
                for other in self.progress
            )
            if is_repeated or self._fails_again(each, files, tests):
                each.failed, each.failed_at = tests, self.session.runs
            else:
                each.settle(None, tests, "flaky")

    def _fails_again(self, each: _Progress, files: dict[str, bytes], tests: Tests) -> bool:
        """A test may fail only after other tests have run. Then all of them must fail twice."""
        repeats = max(1, min(_MAX_REPEATS, int(1 / self.session.unchanged(tests).seconds)))
        for focus in dict.fromkeys([each.focus, None]):
            outcomes = (self.session.attempt(files, tests, focus) for _ in range(repeats))
            if all(outcome is RunOutcome.TEST_FAILED for outcome in outcomes):
                each.focus = focus
                return True
            repeats += 1
        return False

    def _is_pinned(self, each: _Progress, tests: Tests) -> bool:
        """Whether no edit that was undone with this one could explain the failure without it."""
        return all(
            other.undid(each)
            or tests in other.passed
            or other.answer.trial.unknown == "does-not-build"
            for other in self.progress
            if each.undid(other)
        )

    def _confirm_failures(self, tests: Tests) -> None:
        """Once the tests have shown themselves flaky, none of their failures is believed."""
        failed = [each for each in self.progress if each.failed == tests]
        if not failed:
            return
        is_steady = not any(each.answer.trial.unknown == "flaky" for each in self.progress)
        last_pass = self.session.last_pass.get(tests, 0)
        # A later run in which all of these tests passed shows the same, whatever edit it lacked.
        if is_steady and (focuses := {each.focus for each in failed if each.failed_at > last_pass}):
            log.info("Checking that the tests still pass on the change as it is.")
            focus = focuses.pop() if len(focuses) == 1 else None
            is_steady = self.session.attempt({}, tests, focus) is RunOutcome.PASSED
        for each in failed:
            each.failed = None
            if not is_steady:
                each.settle(None, tests, "flaky")
                continue
            self.proofs.note_used(each.target.path, tests)
            if self._is_pinned(each, tests):
                each.settle("noticed", tests)
            else:
                each.settle(None, tests, "cannot-alter")

    def _prove(self, each: _Progress) -> None:
        """The answer is for the widest tests that passed and that use the file."""
        target, order = each.target, each.passed[::-1]
        if self.proofs.is_known_used(target.path, order[0]):
            return each.settle("unnoticed", order[0])
        # If the full run counted its tests, a proof by the named ones will do, and is quicker.
        is_counted = order[0] == ALL_TESTS and outputs.counts_tests(
            self.session.unchanged(ALL_TESTS)
        )
        for tests in each.passed if is_counted else order:
            if not self.proofs.is_known_used(target.path, tests):
                log.info("Checking that the tests use %s.", printable(target.path))
            use = self.proofs.use_of(target.path, target.lines, tests)
            if use is FileUse.USED:
                return each.settle("unnoticed", ALL_TESTS if is_counted else tests)
            if use is FileUse.NOT_RUN and not tests:
                return each.settle("not-run", tests)
        return each.settle(None, each.passed[-1], "file-not-used")

    def _reserve_time(self) -> None:
        """Keep time for the runs without which the earlier ones would give no answer."""
        owed = {(each.target.path, each.passed[-1]) for each in self.progress if each.survivor}
        owed |= {("", each.failed) for each in self.progress if each.failed is not None}
        self.session.reserved_seconds = sum(
            self.session.unchanged(tests).seconds for _, tests in owed
        )


def _show_output(session: Session) -> None:
    """The bar keeps a line of the tests' output from being taken for a command to a CI runner."""
    lines = masked(session.unchanged(ALL_TESTS).output).splitlines()[-_SHOWN_LINES:]
    if lines:
        log.warning(
            "The command's output ends:\n%s",
            "\n".join(f"  | {log_line(line[:_SHOWN_COLUMNS])}" for line in lines),
        )
