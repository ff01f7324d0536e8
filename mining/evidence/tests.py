"""The test files likeliest to catch a break in what a change edits."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from faultcast.mining.evidence.fix_tests import tests_added_to
from faultcast.mining.evidence.mentions import EditedNames
from faultcast.mining.evidence.signs import (
    WEIGHTS,
    EditedFile,
    FunctionEvidence,
    Sign,
    Strength,
    nearness,
)
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.names.test_cases import holds_tests, test_names

__all__ = ["FILES_WITH_TESTS", "FunctionEvidence", "Test", "is_usually_tested", "tests_to_run"]

MAX_TESTS = 5
FILES_WITH_TESTS = 5  # the riskiest, for which tests are sought
_READ = 150  # tests that are searched for the change's names
_MIN_SCORE = 0.5
_FILLED_FROM = 3  # a comment shows three tests, so one with only weak signs never appears there
_NO_NAMES = EditedNames((), frozenset(), frozenset())


class Test(NamedTuple):
    path: str
    why: Description
    score: float


def tests_to_run(
    view: RepositoryView,
    files: Mapping[str, float],
    members: Sequence[FunctionEvidence],
    changed_tests: Sequence[str],
    names: Mapping[str, EditedNames] | None = None,
) -> list[Test]:
    """The change's own tests come first. Empty if no test is related to it.

    `files` are the edited files' old paths with their risks, riskiest first, and `names` has the
    names in the edited lines of each.
    """
    known = (
        path for path in view.timeline.paths if view.scope.skip_reason(path) is SkipReason.TEST
    )
    tests = dict.fromkeys([*known, *changed_tests])
    edited = [
        EditedFile(
            view,
            path,
            [each for each in members if each.path == path],
            (names or {}).get(path, _NO_NAMES),
        )
        for path in islice(files, FILES_WITH_TESTS)
    ]
    found = {file.path: file.signs_in_paths(tests) for file in edited}
    texts = view.read(_reading_order(found, changed_tests, tests), _READ)
    signs: defaultdict[str, list[Sign]] = defaultdict(list)
    for file in edited:
        share = math.sqrt(files[file.path] / max(files.values()))
        for sign in (*found[file.path], *file.signs_in_texts(texts)):
            signs[sign.test].append(sign._replace(weight=sign.weight * share))
    changed = dict.fromkeys(changed_tests, described("test changed"))
    for path, why in changed.items():
        signs[path].append(
            Sign(path, WEIGHTS["changed"] / math.sqrt(len(changed)), why, Strength.FIRM)
        )
    scores = {path: sum(sign.weight for sign in own) for path, own in signs.items()}
    ranked = sorted(scores, key=lambda path: (path not in changed, -scores[path], path))
    named: list[Test] = []
    spare: list[Test] = []
    for path in ranked:
        if len(named) == MAX_TESTS or (scores[path] < _MIN_SCORE and path not in changed):
            break
        text = texts.get(path) or view.read([path], 1).get(path, b"")
        if (best := _best_sign(view, signs[path], text)) and holds_tests(path, text):
            test = Test(path, changed.get(path, best.why), scores[path])
            (named if _is_enough(best, signs[path]) else spare).append(test)
    return [*named, *spare][:MAX_TESTS] if len(named) >= _FILLED_FROM else named


def is_usually_tested(view: RepositoryView, path: str) -> bool:
    recent = view.recent_work(path)
    tested = [SkipReason.TEST in map(view.scope.skip_reason, paths) for paths in recent]
    return sum(tested) >= max(3, 0.6 * len(tested))


def _best_sign(view: RepositoryView, signs: Sequence[Sign], text: bytes) -> Sign | None:
    """The most telling of the signs that are true. A fix tells most."""
    for sign in sorted(signs, key=lambda sign: (sign.fix is None, -sign.strength, -sign.weight)):
        if sign.strength and (sign.fix is None or _added_a_test(view, sign.fix, sign.test, text)):
            return sign
    return None


def _is_enough(best: Sign, signs: Sequence[Sign]) -> bool:
    has_two_kinds = len({sign.why.pattern for sign in signs if sign.fix is None}) > 1
    return best.strength >= (Strength.TRUE if has_two_kinds else Strength.FIRM)


def _added_a_test(view: RepositoryView, fix: int, path: str, text: bytes) -> bool:
    """Whether the fix added a test to the file that is still there."""
    return not tests_added_to(view, fix, path).isdisjoint(test_names(path, text))


def _reading_order(
    found: Mapping[str, list[Sign]], changed_tests: Sequence[str], tests: Collection[str]
) -> list[str]:
    """The tests that already have a sign, and then those nearest to an edited file."""
    signs = sorted((sign for own in found.values() for sign in own), key=lambda sign: -sign.weight)
    likely = dict.fromkeys([*changed_tests, *(sign.test for sign in signs)])
    in_folder = {test.rpartition("/")[0]: test for test in tests}  # one stands for its folder
    near = {
        folder: max(nearness(path, test) for path in found) for folder, test in in_folder.items()
    }
    by_nearness = sorted(tests, key=lambda test: -near[test.rpartition("/")[0]])
    return list(dict.fromkeys([*islice(likely, _READ // 2), *by_nearness]))
