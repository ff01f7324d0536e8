"""The signs that a test file is related to an edited file."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from faultcast.mining.evidence.mentions import EditedNames, calls_function, holds_word, imports_word
from faultcast.mining.evidence.pasts import cite
from faultcast.mining.history.companions import MAX_CHANGE_FILES
from faultcast.mining.support.sequences import shared_start
from faultcast.mining.timeline.function_past import PastEdit
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.languages.registry import is_read, language_of, stem_of

_CHANGES = 60  # of each file, that are read
_MAX_NAMING = 3  # a name that more tests hold says little about any one of them
_MAX_SMALL_CHANGE = 12  # files; in a larger change, two files may meet by chance
_MIN_TOGETHER, _MIN_SHARE = 3, 0.2  # for changing together to be a firm sign
WEIGHTS = {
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


class Strength(IntEnum):
    GUESS = 0  # it adds to the score, but its sentence may be false and is never told
    WEAK = 1  # it is true, but only fills up a list that has better tests
    TRUE = 2  # it can be told, if the test has another sign too
    FIRM = 3  # it is reason enough alone


class FunctionEvidence(NamedTuple):
    path: str
    function: str | None
    past: Sequence[PastEdit]


class Sign(NamedTuple):
    test: str
    weight: float
    why: Description
    strength: Strength
    fix: int | None = None  # the change that must have added a test, or the sign is a guess


class EditedFile(Struct, dict=True):
    view: RepositoryView
    path: str
    members: Sequence[FunctionEvidence]
    names: EditedNames

    def signs_in_paths(self, tests: Collection[str]) -> list[Sign]:
        """The signs for which no test is read."""
        return [*self._named(tests), *self._through_users(tests), *self._from_history(tests)]

    def signs_in_texts(self, texts: Mapping[str, bytes]) -> Iterator[Sign]:
        texts = {test: text for test, text in texts.items() if is_read(test) and test != self.path}
        users = {test: self._use_in(text) for test, text in texts.items()}
        why = described("test uses", self._name)
        for test, strength in users.items():
            if strength is not None:
                yield Sign(test, WEIGHTS["uses"], why, strength)
        for name in self._functions:
            callers = [test for test, text in texts.items() if calls_function(text, name)]
            callers = [test for test in callers if users[test]] or callers
            is_sure = bool(callers) and self._is_only_function(name)
            for test in callers:
                is_near = _is_telling(name) and self._is_in_view(test, texts[test])
                is_firm = is_sure and (users[test] or is_near)
                weight = WEIGHTS["calls"] / math.sqrt(len(callers))
                yield Sign(test, weight, described("test calls", name), _firm_if(is_firm))
        yield from self._by_edited_names(texts)

    @cached_property
    def _name(self) -> str:
        return self.path.rpartition("/")[2]

    @cached_property
    def _stem(self) -> str:
        return stem_of(self.path)

    @cached_property
    def _functions(self) -> list[str]:
        return list(dict.fromkeys(member.function for member in self.members if member.function))

    @cached_property
    def _neighbours(self) -> dict[str, bytes]:
        return self.view.neighbours(self.path)

    @cached_property
    def _has_namesake(self) -> bool:
        return bool(self.view.read(self.view.namesakes(self.path), 1))

    def _is_nearest(self, path: str, test: str) -> bool:
        """Of all files named like this one, such as `index.ts`, a test is about the nearest."""
        own = nearness(path, test)
        rivals = (other for other in self.view.namesakes(path) if nearness(other, test) >= own)
        return not self.view.read(rivals, 1)

    def _use_in(self, text: bytes) -> Strength | None:
        """A plain word, such as `core`, may mean anything unless it stands in an import."""
        if not holds_word(text, self._stem):
            return None
        is_named = self._stem[:1].isupper() or imports_word(text, self._stem)
        return _firm_if(is_named and not self._has_namesake)

    def _is_in_view(self, test: str, text: bytes) -> bool:
        """Whether a test may reach the file through its package, without naming the file."""
        folder = self.path.rpartition("/")[0]
        is_beside = test.rpartition("/")[0] == folder
        return self._stem.islower() and (is_beside or imports_word(text, folder.rpartition("/")[2]))

    def _may_reach(self, test: str, text: bytes) -> bool:
        return holds_word(text, self._stem) or self._is_in_view(test, text)

    def _is_only_function(self, name: str) -> bool:
        """Whether no function nearby has the same name. A type's own overloads do not count."""
        header = language_of(self.path).function_start

        def declared_in(text: bytes) -> int:
            lines = re.findall(rb"(?m)^.*%b.*$" % re.escape(name.encode()), text)
            found = header.finditer(b"\n".join(lines))
            return sum(each[each.lastindex or 0] == name.encode() for each in found)

        own = declared_in(self.view.read([self.path], 1).get(self.path, b""))
        others = (text for text in self._neighbours.values() if calls_function(text, name))
        is_one_type = self._stem[:1].isupper()
        return is_one_type or (own <= 1 and not any(map(declared_in, others)))

    def _named(self, tests: Collection[str]) -> Iterator[Sign]:
        if language_of(self.path).lexer.inline_tests:
            yield Sign(self.path, WEIGHTS["named"], described("test inside"), Strength.FIRM)
        stem = self._stem.lstrip("_")
        for test in (test for test in tests if stem in test.rpartition("/")[2]):
            is_exact, own = _tested_stem(test) == stem, nearness(self.path, test)
            if is_exact or len(stem) > 3:
                weight = WEIGHTS["named" if is_exact else "partly named"] * (0.5 + 0.5 * own)
                is_firm = is_exact and self._is_nearest(self.path, test)
                why = described("test named after", self._name)
                yield Sign(test, weight, why, _firm_if(is_firm))

    def _through_users(self, tests: Collection[str]) -> Iterator[Sign]:
        """The tests that are named after neighbouring files which use the edited one."""
        users = {
            stem_of(path): path for path, text in self._neighbours.items() if self._use_in(text)
        }
        for test in (test for test in tests if any(stem in test for stem in users)):
            if (user := users.get(_tested_stem(test))) and self._is_nearest(user, test):
                text = self._neighbours[user]
                is_caller = any(calls_function(text, name) for name in self._functions)
                weight = WEIGHTS["through"] * (1 if is_caller else 0.5)
                why = described("test of user", user.rpartition("/")[2], self._name)
                yield Sign(test, weight, why, Strength.FIRM if is_caller else Strength.TRUE)

    def _from_history(self, tests: Collection[str]) -> Iterator[Sign]:
        view, why = self.view, described("test changes with", self._name)

        def tests_in(change: int, most_files: int = 2 * MAX_CHANGE_FILES) -> list[str]:
            paths = view.paths_in(change)
            return [path for path in paths if path in tests] if len(paths) <= most_files else []

        for member in self.members:
            for past in member.past:
                for test in (along := tests_in(past.change)):
                    if past.is_fix and member.function:
                        fix = cite(view, past.change)
                        cited = described("fix", fix.commit, fix.subject)
                        came = described("test came with fix", cited, member.function)
                        yield Sign(
                            test, WEIGHTS["fix"] / len(along), came, Strength.FIRM, past.change
                        )
                    else:
                        yield Sign(test, WEIGHTS["function"] / len(along), why, Strength.GUESS)
        changes = list(islice(view.changes_to(self.path), _CHANGES))
        recent = [along for along in map(tests_in, changes) if along]
        together = Counter(
            test for change in changes for test in tests_in(change, _MAX_SMALL_CHANGE)
        )
        shares: defaultdict[str, float] = defaultdict(float)
        for age, along in enumerate(recent):
            for test in along:
                shares[test] += 0.95**age / math.sqrt(len(along) * (len(recent) + 1))
        for test, share in shares.items():
            is_firm = together[test] >= max(_MIN_TOGETHER, _MIN_SHARE * len(recent))
            is_repeated = sum(test in along for along in recent) > 1
            strength = Strength(is_repeated + (together[test] > 1) + is_firm)
            yield Sign(test, WEIGHTS["along"] * share, why, strength)

    def _by_edited_names(self, texts: Mapping[str, bytes]) -> Iterator[Sign]:
        """The best sign of each test that is one of the few to hold a name of the edited lines."""
        signs: dict[str, Sign] = {}
        for name in filter(_is_telling, self.names.all):
            holding = (test for test, text in texts.items() if holds_word(text, name))
            naming = list(islice(holding, _MAX_NAMING + 1))
            for test in (
                naming if len(naming) <= _MAX_NAMING and name not in self._functions else ()
            ):
                # A library may have a function of the same name as one in the edited file.
                is_own = name in self.names.own or (
                    name in self.names.declared and self._may_reach(test, texts[test])
                )
                weight = WEIGHTS["names"] / len(naming) / (1 if is_own else 3)
                if test not in signs or weight > signs[test].weight:
                    strength = _firm_if(is_own)
                    signs[test] = Sign(test, weight, described("test names", name), strength)
        yield from signs.values()


def nearness(path: str, test: str) -> float:
    """From 0 to 1: how much of their folders' start and end two files share."""
    one, other = path.split("/")[:-1], test.split("/")[:-1]
    shared = sum(shared_start(one[::way], other[::way]) for way in (1, -1))
    return min(1.0, (shared + 1) / (max(len(one), len(other)) + 1))


def _firm_if(is_sure: object) -> Strength:
    return Strength.FIRM if is_sure else Strength.GUESS


def _tested_stem(test: str) -> str:
    return language_of(test).paths.tested_stem(stem_of(test))


def _is_telling(name: str) -> bool:
    """Whether the name is made of several words, or is that of a class."""
    return len(name) > 2 and not name.startswith("__") and ("_" in name[1:] or not name.islower())
