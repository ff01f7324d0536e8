"""Runs tasks on all cores, or on the cluster that `joblib.parallel_config` names."""

import multiprocessing
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from faultcast.mining.support.environment import collect_garbage_rarely
from faultcast.mining.support.forking import can_fork, in_forks

Result = TypeVar("Result")

WORKER_START_SECONDS = 0.5  # for one of joblib's, which imports the libraries anew
_FORK_SECONDS = 0.1
_WORKER_NICENESS = 5


@contextmanager
def fan_out(
    tasks: Sequence[Callable[[], Result]], cpu_seconds: float
) -> Iterator[Iterator[Result]]:
    """Start the tasks and give their results in order. Leaving the block drops the rest.

    `cpu_seconds` is a rough guess at all the work, so that a small job starts no process. Tasks
    carry their own arguments: joblib would scatter large ones, and lose them with a Dask worker.
    """
    if len(tasks) < 2:
        yield (task() for task in tasks)
        return
    from joblib import Parallel, cpu_count, delayed
    from joblib.parallel import LokyBackend, get_active_backend

    is_local = isinstance(get_active_backend()[0], LokyBackend)
    if is_local and cpu_seconds > _FORK_SECONDS and cpu_count() > 1 and can_fork():
        with in_forks(tasks, min(cpu_count(), len(tasks)), _prepare_worker) as forked:
            yield forked
        return
    use_workers = cpu_seconds > WORKER_START_SECONDS or multiprocessing.active_children()
    results = Parallel(
        n_jobs=-1,
        prefer="processes" if use_workers else "threads",  # which still overlap git and zlib
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
        initializer=_prepare_worker,
    )(delayed(task)() for task in tasks)
    try:
        yield results
    finally:
        with warnings.catch_warnings(action="ignore"):  # about the results that nobody took
            results.close()


def _prepare_worker() -> None:
    collect_garbage_rarely()
    # The history is read by one process, which must not wait for a core.
    if sys.platform != "win32":
        os.nice(_WORKER_NICENESS)
