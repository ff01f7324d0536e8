"""Runs one command on several repositories, so that one that fails does not stop the rest."""

import io
import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError
from msgspec import Struct
from msgspec.structs import replace

from faultcast.bot.messages.errors import describe
from faultcast.bot.messages.logs import LOGGER, WarnOnce
from faultcast.bot.workspace.opening import Source
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

Result = TypeVar("Result")

# A job changes the process's environment, streams and random seeds, so threads take turns.
_ONE_AT_A_TIME = threading.Lock()


class JobResult(Struct, Generic[Result], frozen=True):
    name: str
    messages: str
    result: Result | None = None
    error: str | None = None


def name_sources(repos: Sequence[Path], shared: Source) -> dict[str, Source]:
    """Give each repository a name, and its own files from the folders that `shared` names."""
    return {
        name: replace(
            shared,
            repo=repo.absolute(),
            issues=_own_file(shared.issues, name, "--issues"),
            fixes=_own_file(shared.fixes, name, "--fixes"),
        )
        for name, repo in zip(_names(repos), repos, strict=True)
    }


def run_all(jobs: Mapping[str, Callable[[], Result]]) -> tuple[dict[str, Result], list[str]]:
    """The results by name, in the order of the jobs, and the names of those that failed."""
    outcomes: dict[str, JobResult[Result]] = {}
    for outcome in _outcomes(jobs):
        outcomes[outcome.name] = outcome
        for line in outcome.messages.splitlines():
            log.info(f"{outcome.name}: {line}")
        if outcome.error:
            log.error(f"{outcome.name}: Error: {outcome.error}")
    results = {name: done for name in jobs if (done := outcomes[name].result) is not None}
    return results, [name for name in jobs if outcomes[name].error]


def _outcomes(jobs: Mapping[str, Callable[[], Result]]) -> Iterator[JobResult[Result]]:
    left = {name: partial(_attempt, name, job) for name, job in jobs.items()}

    def run(names: list[str]) -> Iterator[JobResult[Result]]:
        tasks = [delayed(left[name])() for name in names]
        for outcome in Parallel(-1, return_as="generator_unordered", batch_size=1)(tasks):
            del left[outcome.name]
            yield outcome

    try:
        yield from run(list(left))
    except TerminatedWorkerError:
        # Nothing tells which job killed it, and alone each has all the memory.
        log.warning("A worker died, so the remaining repositories go one at a time.")
        for name in list(left):
            try:
                yield from run([name])
            except TerminatedWorkerError as error:
                yield JobResult(name, "", error=describe(error))


def _attempt(name: str, job: Callable[[], Result]) -> JobResult[Result]:
    with _ONE_AT_A_TIME, _captured() as messages, parallel_config(backend="sequential"):
        try:
            result = job()
        except Exception as error:
            if os.environ.get("FAULTCAST_DEBUG"):
                log.exception("The fault in full:")
            return JobResult(name, messages.getvalue(), error=describe(error))
    return JobResult(name, messages.getvalue(), result)


@contextmanager
def _captured() -> Iterator[io.StringIO]:
    """Collect a job's messages for the user's screen, and hide its progress bars."""
    messages = io.StringIO()
    handler = logging.StreamHandler(messages)
    handler.addFilter(WarnOnce())
    level = LOGGER.level
    LOGGER.setLevel(logging.INFO)
    LOGGER.addHandler(handler)
    LOGGER.propagate = False
    try:
        with redirect_stderr(messages):
            yield messages
    finally:
        LOGGER.setLevel(level)
        LOGGER.removeHandler(handler)
        LOGGER.propagate = True


def _names(repos: Sequence[Path]) -> list[str]:
    """A unique name for each repository: its folder's, with parent folders where names clash."""
    paths = [
        os.path.normpath(repo.absolute()).removesuffix(".git").strip("/").split("/")
        for repo in repos
    ]
    names = [""] * len(paths)
    clashing = list(range(len(paths)))
    for depth in range(1, max(map(len, paths)) + 1):
        for at in clashing:
            names[at] = "-".join(paths[at][-depth:])
        counts = Counter(map(str.casefold, names))
        clashing = [at for at, name in enumerate(names) if counts[name.casefold()] > 1]
        if not clashing:
            return names
    raise FaultcastError(f"{repos[clashing[-1]]} is named twice. Name each repository once.")


def _own_file(folder: Path | None, name: str, option: str) -> Path | None:
    """The repository's own file in the folder, since issue numbers differ between repositories."""
    if folder is None:
        return None
    if not folder.is_dir():
        raise FaultcastError(
            f"With several repositories, {option} takes a folder. Put a file in it for each "
            f"repository that has one, named like it: {name}.txt, {name}.csv or {name}.json."
        )
    found = sorted(file for file in folder.absolute().iterdir() if file.stem == name)
    if len(found) > 1:
        raise FaultcastError(f"Both {found[0]} and {found[1]} are named for {name}. Remove one.")
    if not found:
        log.warning(f"{name}: {folder} has no file of this name, so {option} does not apply.")
    return found[0] if found else None
