"""How much is read for one change. Past a limit, users may be missed but none is made up."""

MAX_EDITS = 60  # changed files whose declarations are compared
MAX_NAMES = 80  # that are searched for, or looked up in one file's new code
MAX_SEARCH_HITS = 3000
MAX_USER_FILES = 25  # that are parsed for one name
MAX_UNLIKELY_FILES = 5  # of those, files that never name the type whose member it is
MAX_WORK = 30_000  # mentions of names that are followed, or as much parsing: about a second
MAX_USES = 60  # of one name in one file
MAX_NEAR_FILES = 400  # that are searched for the users of an edited function
MAX_SHARING = 8  # files, and functions, that may use a name whose users are told
MAX_PLACES = 5  # in one check's `elsewhere`
MAX_NEIGHBOURS = 60  # files of one folder that are read for copies


class OutOfWork(Exception):
    """The search ends, and what it has found stands."""


class Budget:
    """Work is counted and not timed, so that every run gives the same result."""

    def __init__(self) -> None:
        self._left = MAX_WORK

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise OutOfWork
