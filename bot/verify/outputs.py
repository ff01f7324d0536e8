"""Tells from a command's output whether a test failed, or the code never got as far as a test."""

import re

from faultcast.bot.verify.command import Focus, Run


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


_BUILD_FAILURE = _any_of(
    # gcc, clang, javac, mypy and others: a place in a source file, then the word "error".
    r"^\S+\.\w+:\d+(?::\d+)?: (?:fatal )?error\b",
    # Go, and linters that give a column.
    r"^(?:vet: )?\S+\.(?:go|py|[cm]?[jt]sx?):\d+:\d+: (?!warning|note)\S",
    r"\[(?:build|setup) failed\]",
    r"^error(?:\[E\d+\]|: could not compile)",
    r"\berror:? (?:TS|CS|C|LNK)\d{4}\b",
    r"^e: \S+\.kts?\b|COMPILATION ERROR|Compilation (?:failed|failure|error)",
    r"undefined reference to|Undefined symbols|linker command failed|ld returned",
    r"Transform failed|Build failed with \d+ error|\[PARSE_ERROR\]|Failed to parse source",
    # In Python and JavaScript these are found only when the code runs.
    r"^(?:E +|\W*)(?:Syntax|Indentation|Tab|Import|ModuleNotFound)Error\b",
    r"^(?:E +|\W*)(?:Name|UnboundLocal|Reference)Error\b",
    r"<(?:Name|UnboundLocal)Error\(|Result (?:Name|UnboundLocal)Error\(",
    # Linters, formatters and coverage limits.
    r"\d+ problems? \(\d+ errors?|^Found \d+ errors?\b|[Ww]ould reformat|^Diff in ",
    r"Code style issues|Checkstyle (?:rule )?violation|format violations",
    r"(?i:coverage\b.{0,80}\b(?:not met|not reached|does not meet|less than fail.under))",
)
_TEST_FAILURE = _any_of(
    r"\bFAIL(?:ED|URES?)?\b|^\s*not ok\b|\b[1-9]\d* (?:tests? )?fail(?:ed|ing)\b",
    r"(?i:assert)|^Traceback |^panic: |panicked at|^Exception in thread",
)
# On a busy machine, a test runner's own time limit fails tests that have nothing wrong.
_TIME_LIMIT = _any_of(
    r"(?:Test|Hook|test) timed out|Exceeded timeout of|Timeout of \d+ms exceeded|Failed: Timeout",
    r"TestTimedOutException|TimeoutException: .* timed out after|\*\*\*Timeout",
)
_NO_TESTS = _any_of(
    r"^=* ?(?:no tests ran|\d+(?:/\d+)? tests? collected.*|\d+ skipped) in [\d.]+s",
    r"^Ran 0 tests|^No tests were found|^No tests found|^No test files found|^OK \(0 tests\)",
)
_SOME_TESTS = _any_of(
    r"\b[1-9]\d* pass|^ok\b(?!.*no tests to run)|^Ran [1-9]|^OK \([1-9]|Tests run: [1-9]"
)
_FAILED_IN_PYTEST = re.compile(r"^(?:FAILED|ERROR) (\S+\.py)::(?:\w+::)*(\w+)", re.MULTILINE)
_FAILED_IN_GO = re.compile(r"^--- FAIL: (\w+)", re.MULTILINE)
_FAILED_IN_JAVASCRIPT = re.compile(r"^ *FAIL +(\S+\.[cm]?[jt]sx?)(?:$| )", re.MULTILINE)
_LONGEST_LINE = 1000


def failed_to_build(run: Run, unchanged: Run) -> bool:
    """A line that the tests print when they pass does not count."""
    return not _lines(_BUILD_FAILURE, run) <= _lines(_BUILD_FAILURE, unchanged)


def ran_out_of_time(run: Run, unchanged: Run) -> bool:
    return not _lines(_TIME_LIMIT, run) <= _lines(_TIME_LIMIT, unchanged)


def shows_failed_test(run: Run, unchanged: Run) -> bool:
    """A program that a signal ended, as a crash does, must have been built."""
    was_killed = run.status is not None and (run.status < 0 or run.status in (134, 137, 139))
    return was_killed or not _lines(_TEST_FAILURE, run) <= _lines(_TEST_FAILURE, unchanged)


def first_failure(run: Run) -> Focus | None:
    if found := _FAILED_IN_PYTEST.search(run.output):
        return Focus(found[1], ("PYTEST_ADDOPTS", f"-k {found[2]}"))
    if found := _FAILED_IN_GO.search(run.output):
        return Focus(options=("GOFLAGS", f"-count=1 -run=^{found[1]}$"))
    if found := _FAILED_IN_JAVASCRIPT.search(run.output):
        return Focus(found[1])
    return None


def ran_no_tests(run: Run) -> bool:
    return bool(_lines(_NO_TESTS, run)) and not counts_tests(run)


def counts_tests(run: Run) -> bool:
    """Whether the output says that some tests passed."""
    return bool(_lines(_SOME_TESTS, run))


def _lines(pattern: re.Pattern[str], run: Run) -> set[str]:
    """The lines that match, without their numbers, since an undone edit moves the code below it."""
    lines = (line[:_LONGEST_LINE] for line in run.output.splitlines())
    return {re.sub(r"\d+", "", line) for line in lines if pattern.search(line)}
