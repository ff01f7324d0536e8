"""The test files likeliest to catch a break in what a change edits."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from operator import eq
from typing import NamedTuple

from faultcast.mining.evidence.pasts import calls_function, cite
from faultcast.mining.git.process import encode
from faultcast.mining.history.companions import MAX_CHANGE_FILES, RECENT_CHANGES
from faultcast.mining.timeline.function_past import PastEdit
from faultcast.mining.timeline.repository_view import (
    RepositoryView,
)
from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.languages.registry import language_of, stem_of
from faultcast.syntax.languages.skipping import SkipReason

MAX_TESTS = 5
_FILES = 5  # the riskiest, for which tests are sought
_CHANGES = 60  # of each file
_READ = 40  # tests that are searched for each file's names
_MIN_SCORE = 0.5
_WEIGHTS = {
    "changed": 3.0,
    "named": 3.0,
    "partly named": 1.0,
    "fix": 1.5,
    "function": 0.7,
    "along": 2.0,
    "calls": 1.0,
    "uses": 0.5,
}
_RUNS_TESTS = re.compile(
    rb"@(?:\w+\.)*\w*Test|[tT]est\w*\s*\(|\b(?:it|describe|context)\s*\(|\[(?:\w+::)?(?:[Tt]est|Fact|Theory)"
    rb"|TEST\w*\(|Spec\b|\bassert"
)


class Test(NamedTuple):
    path: str
    why: Description
    score: float


class FunctionEvidence(NamedTuple):
    path: str
    function: str | None
    past: Sequence[PastEdit]


class _Sign(NamedTuple):
    path: str
    weight: float
    why: Description
    is_fix: bool = False  # the most telling reason, whatever its weight


def tests_to_run(
    view: RepositoryView,
    files: Mapping[str, float],
    members: Sequence[FunctionEvidence],
    changed_tests: Sequence[str],
) -> list[Test]:
    """`files` are the edited files' old paths with their risks, riskiest first."""
    tests = [it for it in view.timeline.paths if view.scope.skip_reason(it) is SkipReason.TEST]
    tests = list(dict.fromkeys([*tests, *changed_tests]))
    signs: defaultdict[str, list[_Sign]] = defaultdict(list)
    top = max(files.values(), default=1)
    for path, risk in islice(files.items(), _FILES):
        own = [member for member in members if member.path == path]
        found = [*_named(path, tests), *_from_history(view, path, own, set(tests))]
        found += _users(
            view,
            path,
            own,
            [*changed_tests, *(it.path for it in sorted(found, key=lambda it: -it.weight))],
            tests,
        )
        for sign in found:
            signs[sign.path].append(sign._replace(weight=sign.weight * math.sqrt(risk / top)))
    for path in changed_tests:
        signs[path].append(
            _Sign(
                path, _WEIGHTS["changed"] / math.sqrt(len(changed_tests)), described("test changed")
            )
        )
    ranked = sorted(
        (
            Test(
                path,
                max(own, key=lambda it: (it.is_fix, it.weight)).why,
                sum(it.weight for it in own),
            )
            for path, own in signs.items()
        ),
        key=lambda test: (-test.score, test.path),
    )
    good = (
        it
        for it in ranked
        if it.score >= _MIN_SCORE and _RUNS_TESTS.search(view.read([it.path], 1).get(it.path, b""))
    )
    return list(islice(good, MAX_TESTS))


def is_usually_tested(view: RepositoryView, path: str) -> bool:
    recent = map(view.paths_in, islice(view.changes_to(path), RECENT_CHANGES))
    tested = [SkipReason.TEST in map(view.scope.skip_reason, paths) for paths in recent]
    return sum(tested) >= max(3, 0.6 * len(tested))


def _named(path: str, tests: Sequence[str]) -> Iterator[_Sign]:
    stem = stem_of(path).lstrip("_")
    for test in (
        it for it in tests if stem in it[it.rfind("/") :] or (stem in it and "/" not in it)
    ):
        is_exact = language_of(test).paths.tested_stem(stem_of(test)) == stem
        nearness = 0.5 + 0.5 * _nearness(path, test)
        if is_exact or len(stem) > 3:
            weight = _WEIGHTS["named" if is_exact else "partly named"] * nearness
            yield _Sign(test, weight, described("test named after", _name(path)))


def _from_history(
    view: RepositoryView, path: str, members: Sequence[FunctionEvidence], tests: set[str]
) -> Iterator[_Sign]:
    def tests_in(change: int) -> list[str]:
        paths = view.paths_in(change)
        return [it for it in paths if it in tests] if len(paths) <= 2 * MAX_CHANGE_FILES else []

    for member in members:
        for past in member.past:
            for test in (along := tests_in(past.change)):
                if past.is_fix and member.function:
                    fix = cite(view, past.change)
                    cited = described("fix", fix.commit, fix.subject)
                    why = described("test came with fix", cited, member.function)
                    yield _Sign(test, _WEIGHTS["fix"] / len(along), why, is_fix=True)
                else:
                    yield _Sign(
                        test,
                        _WEIGHTS["function"] / len(along),
                        described("test changes with", _name(path)),
                    )
    recent = [along for along in map(tests_in, islice(view.changes_to(path), _CHANGES)) if along]
    shares: defaultdict[str, float] = defaultdict(float)
    for age, along in enumerate(recent):
        for test in along:
            shares[test] += 0.95**age / math.sqrt(len(along) * (len(recent) + 1))
    for test, share in shares.items():
        yield _Sign(test, _WEIGHTS["along"] * share, described("test changes with", _name(path)))


def _users(
    view: RepositoryView,
    path: str,
    members: Sequence[FunctionEvidence],
    likely: Sequence[str],
    tests: Sequence[str],
) -> list[_Sign]:
    near = sorted(tests, key=lambda test: -_nearness(path, test))
    wanted = dict.fromkeys([*list(dict.fromkeys(likely))[: _READ // 2], *near])
    texts = view.read(wanted, _READ)
    stem = re.escape(encode(stem_of(path)))
    mention = re.compile(rb"%b\b(?<!\w%b)" % (stem, stem))  # a leading literal is searched quickly
    users = [test for test, text in texts.items() if mention.search(text)]
    signs = [_Sign(test, _WEIGHTS["uses"], described("test uses", _name(path))) for test in users]
    for name in dict.fromkeys(member.function for member in members if member.function):
        callers = [test for test in users or texts if calls_function(texts[test], name)]
        signs += [
            _Sign(test, _WEIGHTS["calls"] / math.sqrt(len(callers)), described("test calls", name))
            for test in callers
        ]
    return signs


def _nearness(path: str, test: str) -> float:
    """From 0 to 1: how much of their folders' start and end two files share."""
    one, other = path.split("/")[:-1], test.split("/")[:-1]
    shared = sum(sum(takewhile(bool, map(eq, one[::way], other[::way]))) for way in (1, -1))
    return min(1.0, (shared + 1) / (max(len(one), len(other)) + 1))


def _name(path: str) -> str:
    return path.rpartition("/")[2]
