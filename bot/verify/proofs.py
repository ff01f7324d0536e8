"""Proves that tests which pass on an altered file really use that file.

They might use an installed copy or a stale build, or the command might run nothing, or hide every
failure. So a crash is planted in each function of the file, and the command must then fail.
"""

import posixpath
from collections.abc import Callable, Iterable
from enum import Enum, auto

from faultcast.bot.verify.session import RunOutcome, Session, Tests
from faultcast.syntax.alterations.crashing import with_crashes
from faultcast.syntax.alterations.text import Code
from faultcast.syntax.languages.registry import extension_of

_MAX_NEIGHBOURS = 40


class FileUse(Enum):
    USED = auto()
    NOT_RUN = auto()  # The tests run code of the scratch copy, but not these lines.
    UNPROVEN = auto()


class Proofs:
    def __init__(self, session: Session, is_production: Callable[[str], bool]) -> None:
        self._session = session
        self._is_production = is_production
        self._used: set[tuple[str, Tests]] = set()

    def note_used(self, path: str, tests: Tests) -> None:
        self._used.add((path, tests))

    def is_known_used(self, path: str, tests: Tests) -> bool:
        return (path, tests) in self._used

    def use_of(self, path: str, lines: tuple[int, int], tests: Tests) -> FileUse:
        if self.is_known_used(path, tests):
            return FileUse.USED
        code = Code(path, self._session.scratch.read(path))
        crashing = with_crashes(code)
        is_in_function = crashing is not None and crashing.guards(*lines)
        if not is_in_function:
            crashing = with_crashes(code, at_top_level=True)
        outcome = self._attempt({path: crashing.text}, tests) if crashing else RunOutcome.PASSED
        if outcome is RunOutcome.TEST_FAILED:
            if is_in_function:
                self.note_used(path, tests)
            return FileUse.USED
        if outcome is not RunOutcome.PASSED or not self._runs_neighbours(path, tests):
            return FileUse.UNPROVEN
        # Python takes all modules of a folder from the same place. Elsewhere, a file that may be
        # broken without harm could still be tested through a bundle that was built from it.
        if extension_of(path) == "py":
            return FileUse.NOT_RUN
        if self._session.when_broken(path, tests).passed:
            return FileUse.UNPROVEN
        return FileUse.NOT_RUN if is_in_function else FileUse.USED

    def _runs_neighbours(self, path: str, tests: Tests) -> bool:
        """Whether the tests run other code from this folder of the scratch copy."""
        scratch, folder = self._session.scratch, posixpath.dirname(path)
        if any(posixpath.dirname(used) == folder for used, by in self._used if by == tests):
            return True
        neighbours = [
            other
            for other in scratch.files_in(folder)
            if other != path
            and extension_of(other) == extension_of(path)
            and self._is_production(other)
        ]
        files = dict(self._crashing(neighbours[:_MAX_NEIGHBOURS]))
        return bool(files) and self._attempt(files, tests) is RunOutcome.TEST_FAILED

    def _crashing(self, paths: Iterable[str]) -> Iterable[tuple[str, bytes]]:
        for path in paths:
            if crashing := with_crashes(Code(path, self._session.scratch.read(path))):
                yield path, crashing.text

    def _attempt(self, files: dict[str, bytes], tests: Tests) -> RunOutcome:
        return self._session.attempt_once(files, tests)[0]
