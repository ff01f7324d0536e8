"""Runs the tests on altered files within a budget, and says what each run showed."""

import math
import time
from collections.abc import Mapping
from enum import Enum, auto

from faultcast.bot.verify import outputs
from faultcast.bot.verify.command import Focus, Run, TestCommand
from faultcast.bot.verify.scratch import Scratch

Tests = tuple[str, ...]  # test files
ALL_TESTS: Tests = ()

_HANG_FACTOR, _HANG_SECONDS = 3, 10  # times the unchanged run, plus these seconds
_NOT_CODE = b"\n) ] faultcast: this is not code ( [\n"


class RunOutcome(Enum):
    PASSED = auto()
    TEST_FAILED = auto()
    BUILD_FAILED = auto()
    UNCLEAR = auto()  # The command failed, and nothing shows that a test did.
    HUNG = auto()


class OutOfTime(Exception):
    """The budget does not allow this run."""


class Session:
    def __init__(self, command: TestCommand, scratch: Scratch, deadline: float) -> None:
        """`deadline` is a time of `time.monotonic`."""
        self.scratch = scratch
        self.reserved_seconds = 0.0  # of the budget, kept for runs that finish earlier answers
        self.runs = 0
        self.last_pass: dict[Tests, int] = {}  # the number of the last run that they all passed
        self._last_failure: Focus | None = None
        self._attempts: dict[object, tuple[RunOutcome, Focus | None]] = {}
        self._command = command
        self._deadline = deadline
        self._unchanged: dict[Tests, Run] = {}
        self._when_broken: dict[tuple[str, Tests], Run] = {}

    def unchanged(self, tests: Tests) -> Run:
        """The first run of these tests on the change as it is."""
        if tests not in self._unchanged:
            self._unchanged[tests] = self._run({}, tests)
        return self._unchanged[tests]

    def attempt(
        self, files: Mapping[str, bytes], tests: Tests, focus: Focus | None = None
    ) -> RunOutcome:
        """Run the tests with these contents in place of the files'."""
        unchanged = self.unchanged(tests)
        run = self._run(files, tests, _HANG_FACTOR * unchanged.seconds + _HANG_SECONDS, focus)
        self._last_failure = outputs.first_failure(run)
        if run.status is None:
            return RunOutcome.HUNG
        if run.passed:
            return RunOutcome.PASSED
        if outputs.failed_to_build(run, unchanged):
            return RunOutcome.BUILD_FAILED
        if outputs.ran_out_of_time(run, unchanged):
            return RunOutcome.HUNG
        if not files or outputs.shows_failed_test(run, unchanged):
            return RunOutcome.TEST_FAILED
        # A test may fail without a word. That is believed only if a failed build would have shown.
        broken = self.when_broken(next(iter(files)), tests)
        is_visible = broken.passed or outputs.failed_to_build(broken, unchanged)
        return RunOutcome.TEST_FAILED if is_visible else RunOutcome.UNCLEAR

    def attempt_once(
        self, files: Mapping[str, bytes], tests: Tests
    ) -> tuple[RunOutcome, Focus | None]:
        """The outcome and the first test that failed. An earlier attempt is not repeated."""
        key = frozenset(files.items()), tests
        if key not in self._attempts:
            self._attempts[key] = self.attempt(files, tests), self._last_failure
        return self._attempts[key]

    def when_broken(self, path: str, tests: Tests) -> Run:
        """The run in which this file has a syntax error."""
        if (path, tests) not in self._when_broken:
            broken = {path: self.scratch.read(path) + _NOT_CODE}
            self._when_broken[path, tests] = self._run(broken, tests)
        return self._when_broken[path, tests]

    def _run(
        self,
        files: Mapping[str, bytes],
        tests: Tests,
        limit: float = math.inf,
        focus: Focus | None = None,
    ) -> Run:
        left = self._deadline - self.reserved_seconds - time.monotonic()
        if left <= 0:
            raise OutOfTime
        with self.scratch.altered(files):
            run = self._command.run(tests, min(limit, left), focus)
        if run.status is None and left <= min(limit, run.seconds):
            raise OutOfTime
        self.runs += 1
        if run.passed and not focus:
            self.last_pass[tests] = self.runs
        return run
