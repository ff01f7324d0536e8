"""Adds to a change what is known of its tests: from coverage reports, or from `verify`."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from msgspec.structs import replace

from faultcast.bot.commands.pipeline import ExaminedChange, report_on
from faultcast.bot.report.schema import Check, Report, Trial, Verification
from faultcast.bot.verify.candidates import is_testable, new_code
from faultcast.bot.verify.gaps import missing_tests
from faultcast.bot.verify.results import NO_BASELINE, Answer, Results, require_head
from faultcast.mining.coverage.lines import read_coverage
from faultcast.mining.git.checkout import files_of, top_folder
from faultcast.mining.git.repository import Repository
from faultcast.syntax.differences.records import Difference, Lines
from faultcast.syntax.structure.functions import function_at

_ENTANGLED = ("cannot-alter", "does-not-build")


def report_with_tests(
    repository: Repository,
    change: ExaminedChange,
    coverage: Sequence[Path],
    results: Results | None,
) -> Report:
    """Nothing is run. An answer from `verify` counts before one from a coverage report."""
    answers = {}
    if results:
        require_head(results, change.revisions.contents)
        answers = dict(results.checks)
    under_test = ChangeUnderTest(repository, change)
    answers |= {
        key: answer
        for key, answer in under_test.not_run(coverage).items()
        if key not in answers or not answers[key].tested
    }
    return under_test.report(answers, is_verified=results is not None)


class ChangeUnderTest:
    def __init__(self, repository: Repository, change: ExaminedChange) -> None:
        self._repository = repository
        self._change = change
        scored = {file.path for file in change.evidence.files}
        self.files = {
            edit.patch.path: edit.as_diff()
            for edit in change.edits
            if edit.patch.path in scored and edit.patch.blob
        }
        checks = [check for check in change.evidence.checks if check.path in self.files]
        self.new_code = {each.check.id: each for each in new_code(checks, self.files)}
        checks += [each.check for each in self.new_code.values()]
        self.checks = {check.id: check for check in checks if is_testable(check)}

    def in_order(self) -> list[Difference]:
        """The checks that tests can be asked about, the most important first."""
        report = report_on(self._with_checks(self.new_code.keys()))
        listed = (check for check in report.all_checks if not check.muted)
        return [self.checks[check.id] for check in listed if check.id in self.checks]

    def not_run(self, reports: Sequence[Path], folder: Path | None = None) -> dict[str, Answer]:
        """An answer for each check whose lines no test runs, by these coverage reports."""
        if not reports:
            return {}
        repository = self._repository
        coverage = read_coverage(
            reports,
            {path: file.after for path, file in self.files.items()},
            files_of(repository, self._change.revisions.contents),
            top_folder(repository, folder or repository.origin.path),
        )
        return {
            check.id: Answer(tested="not-run")
            for check in self.checks.values()
            if (lines := self._lines_that_run_it(check)) and coverage.never_runs(check.path, *lines)
        }

    def report(self, answers: Mapping[str, Answer], *, is_verified: bool) -> Report:
        """An answer for a check that this change does not have is left out."""
        answers = {key: answer for key, answer in answers.items() if key in self.checks}
        tested = {key: answer.tested for key, answer in answers.items() if answer.tested}
        # New code is worth a check of its own only if something was learned about it.
        failed = {key for key, answer in answers.items() if answer.trial.unknown in NO_BASELINE}
        altered = {key for key, answer in answers.items() if answer.trial.alteration}
        change = self._with_checks({*tested, *altered, *failed})
        differences = tuple(
            _without_neighbours(each) if tested.get(each.id) == "not-run" else each
            for each in change.evidence.differences
        )
        evidence = replace(
            change.evidence,
            differences=differences,
            tested=tested,
            missing_tests=missing_tests(change.evidence.checks, answers, change.commits),
            entangled=frozenset(
                key for key, answer in answers.items() if answer.trial.unknown in _ENTANGLED
            ),
            is_verified=is_verified and not failed,
        )
        report = report_on(replace(change, evidence=evidence))
        if not is_verified:
            return report

        def with_trial(check: Check) -> Check:
            trial = answers[check.id].trial if check.id in answers else Trial()
            return check if trial == Trial() else check.model_copy(update={"trial": trial})

        tried = [answer for answer in answers.values() if answer.trial.alteration]
        answered = sum(answer.tested is not None for answer in tried)
        update = {
            "checks": list(map(with_trial, report.checks)),
            "other_checks": list(map(with_trial, report.other_checks)),
            "verification": Verification(tried=len(tried), answered=answered),
        }
        return report.model_copy(update=update)

    def _with_checks(self, ids: Set[str]) -> ExaminedChange:
        """The change with those checks of new code that have one of these ids."""
        added = [each for key, each in self.new_code.items() if key in ids]
        replaced = {each.replaces for each in added}
        evidence = self._change.evidence
        kept = (each for each in evidence.differences if each.id not in replaced)
        differences = (*kept, *(each.check for each in added))
        return replace(self._change, evidence=replace(evidence, differences=differences))

    def _lines_that_run_it(self, check: Difference) -> Lines | None:
        """Removed code has no lines, so its whole function must go untested."""
        if check.new:
            return check.new
        function = function_at(self.files[check.path].after, check.start)
        if function is None or function.name != check.function:
            return None
        return Lines(function.name_line + 1, function.end)


def _without_neighbours(check: Difference) -> Difference:
    """A check's span takes in the edits beside it, and tests may well run those."""
    if check.new is None or check.new.start > check.end or check.new.end < check.start:
        return check
    return replace(
        check, start=max(check.start, check.new.start), end=min(check.end, check.new.end)
    )
