"""Whether a report points at a regression's culprit lines and names its failing test."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec import Struct

from benchmarks.regressions.data import Regression
from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.schema import Report
from faultcast.mining.git.patch_parser import Hunk, parse_hunks
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import Repository
from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.skipping import SkipReason

_NEAR, _SPAN, _TESTS = 2, 15, 5

Span = tuple[str, int, int]


class Case(Struct, frozen=True):
    regression: Regression
    report: Report
    hunks: list[tuple[str, Hunk]]  # of production files, the largest first
    old_tests: list[str]
    changed_tests: list[str]

    def places(self) -> dict[str, list[bool]] | None:
        """For each method, whether each place that it shows is near a culprit line."""
        if not (culprits := list(self._culprits())):
            return None
        checks = [
            (check.path, check.start, min(check.end, check.start + _SPAN - 1))
            for check in self.report.all_checks
        ]
        hunks = [
            (path, it.new_start + 1, it.new_start + max(1, min(it.new_count, _SPAN)))
            for path, it in self.hunks
        ]

        def hits(spans: Sequence[Span]) -> list[bool]:
            return [
                any(path == own and start - _NEAR <= line <= end + _NEAR for own, line in culprits)
                for path, start, end in spans
            ]

        return {
            "The largest hunks": hits(hunks),
            "Checks": hits(checks),
        }

    def tests(self) -> dict[str, bool] | None:
        """For each method, whether a failing class is among its first tests."""
        names = {name.rpartition(".")[2].partition("$")[0] for name in self.regression.tests}
        if not (failing := {path for path in self.old_tests if _stem(path) in names}):
            return None
        stems = dict.fromkeys(_stem(path) for path, _ in self.hunks)
        alike = [
            test
            for forms in (("{}Test", "{}Tests", "Test{}", "{}TestCase", "{}IT"), ())
            for stem in stems
            for test in self.old_tests
            if (_stem(test) in [it.format(stem) for it in forms] if forms else stem in _stem(test))
        ]
        lists = {
            "Matching names": alike,
            "Changed tests, then matching names": self.changed_tests + alike,
            "Faultcast": [test.path for test in self.report.tests],
        }
        return {
            name: not failing.isdisjoint(list(dict.fromkeys(own))[:_TESTS])
            for name, own in lists.items()
        }

    def _culprits(self) -> Iterator[tuple[str, int]]:
        """A removed line is placed where it was."""
        for path, hunk in self.hunks:
            for side, text in (("added", hunk.new_text), ("removed", hunk.old_text)):
                for at, line in enumerate(text.splitlines()):
                    digest = hashlib.sha1(b"".join(line.split())).hexdigest()[:12]
                    if (PurePosixPath(path).name, side, digest) in self.regression.culprits:
                        yield path, hunk.new_start + 1 + min(at, max(0, hunk.new_count - 1))


def read_case(scoring: Scoring, regression: Regression) -> Case | None:
    """The inducing commit, scored as a pull request of its own. None if the clone lacks it."""
    repository: Repository = scoring.repository
    if not (parent := repository.origin.find(f"{regression.inducing}^")):
        return None
    head, reason = regression.inducing, Scope().skip_reason
    [patches] = stream_patches(repository, [(head, parent)], ["*.java"])
    hunks = [
        (it.path, hunk)
        for it in patches
        if it.blob and not reason(it.path)
        for hunk in parse_hunks(it.body)
    ]
    paths = repository.git("ls-tree", "-rz", "--name-only", parent).split("\0")
    return Case(
        regression,
        scoring.report(parent, head, head),
        sorted(hunks, key=lambda it: -it[1].new_count - it[1].old_count),
        [path for path in paths if path.endswith(".java") and reason(path) is SkipReason.TEST],
        [it.path for it in patches if it.blob and reason(it.path) is SkipReason.TEST],
    )


def _stem(path: str) -> str:
    return PurePosixPath(path).stem
