"""The test files likeliest to catch a break in what a change edits.

Each sign of a relation adds to a test's score. A test is named only if it has signs of two kinds,
or one that is firm, which means that it is reason enough alone.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, takewhile
from operator import eq
from typing import NamedTuple

from faultcast.mining.evidence.mentions import EditedNames, calls_function, holds_word
from faultcast.mining.evidence.pasts import cite
from faultcast.mining.history.companions import MAX_CHANGE_FILES, RECENT_CHANGES
from faultcast.mining.timeline.function_past import PastEdit
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.languages.registry import is_read, language_of, stem_of
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.names.test_cases import holds_tests, test_names

MAX_TESTS = 5
FILES_WITH_TESTS = 5  # the riskiest, for which tests are sought
_CHANGES = 60  # of each file
_READ = 150  # tests that are searched for the change's names
_MAX_NAMING = 3  # a name that more tests hold says little about any one of them
_MIN_TOGETHER, _MIN_SHARE = 3, 0.2  # for changing together to be a firm sign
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
    "names": 1.5,
    "through": 1.0,
}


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
    is_firm: bool
    fix: int | None = None  # the change that must have added a test, or the sign is not told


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
    riskiest = list(islice(files, FILES_WITH_TESTS))
    own = {path: [member for member in members if member.path == path] for path in riskiest}
    found = {
        path: [
            *_named(view, path, tests),
            *_through_users(view, path, own[path], tests),
            *_from_history(view, path, own[path], tests),
        ]
        for path in riskiest
    }
    texts = view.read(_likeliest(found, changed_tests, tests), _READ)
    signs: defaultdict[str, list[_Sign]] = defaultdict(list)
    for path in riskiest:
        share = math.sqrt(files[path] / max(files.values()))
        for sign in (*found[path], *_users(path, own[path], (names or {}).get(path), texts)):
            signs[sign.path].append(sign._replace(weight=sign.weight * share))
    for path in changed_tests:
        weight = _WEIGHTS["changed"] / math.sqrt(len(changed_tests))
        signs[path].append(_Sign(path, weight, described("test changed"), is_firm=True))
    scores = {path: sum(sign.weight for sign in held) for path, held in signs.items()}
    changed = set(changed_tests)
    ranked = sorted(scores, key=lambda path: (path not in changed, -scores[path], path))
    related = (
        Test(path, why, scores[path])
        for path in ranked
        if path in changed or scores[path] >= _MIN_SCORE
        if holds_tests(path, text := texts.get(path) or view.read([path], 1).get(path, b""))
        if (why := described("test changed") if path in changed else _why(view, signs[path], text))
    )
    return list(islice(related, MAX_TESTS))


def is_usually_tested(view: RepositoryView, path: str) -> bool:
    recent = map(view.paths_in, islice(view.changes_to(path), RECENT_CHANGES))
    tested = [SkipReason.TEST in map(view.scope.skip_reason, paths) for paths in recent]
    return sum(tested) >= max(3, 0.6 * len(tested))


def _why(view: RepositoryView, signs: Sequence[_Sign], text: bytes) -> Description | None:
    """The most telling of a test's signs, if they are enough. A fix tells most."""
    for sign in sorted(signs, key=lambda sign: (sign.fix is None, -sign.weight)):
        if sign.is_firm and (sign.fix is None or _added_a_test(view, sign.fix, sign.path, text)):
            return sign.why
    others = [sign for sign in signs if sign.fix is None]
    if len({sign.why.pattern for sign in signs}) > 1 and others:
        return max(others, key=lambda sign: sign.weight).why
    return None


def _added_a_test(view: RepositoryView, fix: int, path: str, text: bytes) -> bool:
    """Whether the fix added a test to the file that is still there."""
    commit = view.timeline.commits[fix]
    versions = [view.blobs.find(revision, path) for revision in (f"{commit}^", commit)]
    before, after = (test_names(path, each or b"") for each in view.blobs.read_small(versions))
    return not (after - before).isdisjoint(test_names(path, text))


def _likeliest(
    found: Mapping[str, list[_Sign]], changed_tests: Sequence[str], tests: Mapping[str, None]
) -> list[str]:
    """The tests in the order in which they are read: those with a sign, then the nearest."""
    signs = sorted((sign for own in found.values() for sign in own), key=lambda sign: -sign.weight)
    likely = dict.fromkeys([*changed_tests, *(sign.path for sign in signs)])
    folders = {test.rpartition("/")[0] + "/" for test in tests}
    nearness = {
        f: max((_nearness(path, f.lstrip("/")) for path in found), default=0) for f in folders
    }
    near = sorted(tests, key=lambda test: -nearness[test.rpartition("/")[0] + "/"])
    return list(dict.fromkeys([*islice(likely, _READ // 2), *near]))


def _named(view: RepositoryView, path: str, tests: Mapping[str, None]) -> Iterator[_Sign]:
    if language_of(path).lexer.inline_tests:
        yield _Sign(path, _WEIGHTS["named"], described("test inside"), is_firm=True)
    stem = stem_of(path).lstrip("_")
    alike = {test: _nearness(path, test) for test in tests if stem in test.rpartition("/")[2]}
    exact = {test for test in alike if language_of(test).paths.tested_stem(stem_of(test)) == stem}
    twins = [other for other in view.timeline.paths if exact and other.endswith(f"/{_name(path)}")]
    for test, nearness in alike.items():
        if test in exact or len(stem) > 3:
            weight = _WEIGHTS["named" if test in exact else "partly named"] * (0.5 + 0.5 * nearness)
            # Another file of the same name may be the one that it tests.
            is_firm = test in exact and all(_nearness(twin, test) <= nearness for twin in twins)
            yield _Sign(test, weight, described("test named after", _name(path)), is_firm)


def _through_users(
    view: RepositoryView, path: str, members: Sequence[FunctionEvidence], tests: Mapping[str, None]
) -> Iterator[_Sign]:
    """The tests that are named after neighbouring files which use the edited code."""
    stem = stem_of(path)
    functions = {member.function for member in members if member.function}
    users = {
        stem_of(user): (user, any(calls_function(text, name) for name in functions))
        for user, text in view.neighbours(path).items()
        if holds_word(text, stem)
    }
    for test in (test for test in tests if any(user in test for user in users)):
        if found := users.get(language_of(test).paths.tested_stem(stem_of(test))):
            user, is_caller = found
            weight = _WEIGHTS["through"] * (1 if is_caller else 0.5)
            why = described("test of user", _name(user), _name(path))
            yield _Sign(test, weight, why, is_caller)


def _from_history(
    view: RepositoryView, path: str, members: Sequence[FunctionEvidence], tests: Mapping[str, None]
) -> Iterator[_Sign]:
    def tests_in(change: int) -> list[str]:
        paths = view.paths_in(change)
        return (
            [each for each in paths if each in tests] if len(paths) <= 2 * MAX_CHANGE_FILES else []
        )

    changes_with = described("test changes with", _name(path))
    for member in members:
        for past in member.past:
            for test in (along := tests_in(past.change)):
                if past.is_fix and member.function:
                    fix = cite(view, past.change)
                    cited = described("fix", fix.commit, fix.subject)
                    why = described("test came with fix", cited, member.function)
                    yield _Sign(test, _WEIGHTS["fix"] / len(along), why, True, past.change)
                else:
                    yield _Sign(test, _WEIGHTS["function"] / len(along), changes_with, False)
    recent = [along for along in map(tests_in, islice(view.changes_to(path), _CHANGES)) if along]
    together = Counter(test for along in recent for test in along)
    shares: defaultdict[str, float] = defaultdict(float)
    for age, along in enumerate(recent):
        for test in along:
            shares[test] += 0.95**age / math.sqrt(len(along) * (len(recent) + 1))
    for test, share in shares.items():
        is_firm = together[test] >= max(_MIN_TOGETHER, _MIN_SHARE * len(recent))
        yield _Sign(test, _WEIGHTS["along"] * share, changes_with, is_firm)


def _users(
    path: str,
    members: Sequence[FunctionEvidence],
    names: EditedNames | None,
    texts: Mapping[str, bytes],
) -> Iterator[_Sign]:
    """A plain word, such as `core` or `run`, may mean anything in a test, so it is never firm."""
    texts = {test: text for test, text in texts.items() if is_read(test) and test != path}
    stem = stem_of(path)
    users = [test for test, text in texts.items() if holds_word(text, stem)]
    for test in users:
        yield _Sign(test, _WEIGHTS["uses"], described("test uses", _name(path)), _is_telling(stem))
    functions = dict.fromkeys(member.function for member in members if member.function)
    for name in functions:
        among = users if users and not stem.islower() else texts
        callers = [test for test in among if calls_function(texts[test], name)]
        for test in callers:
            weight = _WEIGHTS["calls"] / math.sqrt(len(callers))
            yield _Sign(
                test, weight, described("test calls", name), _is_telling(name) or test in users
            )
    signs: dict[str, _Sign] = {}
    for name in filter(_is_telling, names.all if names else ()):
        naming = [test for test, text in texts.items() if holds_word(text, name)]
        for test in naming if len(naming) <= _MAX_NAMING and name not in functions else ():
            is_own = bool(names and name in names.own)
            weight = _WEIGHTS["names"] / len(naming) / (1 if is_own else 3)
            if test not in signs or weight > signs[test].weight:
                signs[test] = _Sign(test, weight, described("test names", name), is_own)
    yield from signs.values()


def _is_telling(name: str) -> bool:
    """Whether the name is made of several words, or is that of a class."""
    return len(name) > 2 and not name.startswith("__") and ("_" in name[1:] or not name.islower())


def _nearness(path: str, test: str) -> float:
    """From 0 to 1: how much of their folders' start and end two files share."""
    one, other = path.split("/")[:-1], test.split("/")[:-1]
    shared = sum(sum(takewhile(bool, map(eq, one[::way], other[::way]))) for way in (1, -1))
    return min(1.0, (shared + 1) / (max(len(one), len(other)) + 1))


def _name(path: str) -> str:
    return path.rpartition("/")[2]
