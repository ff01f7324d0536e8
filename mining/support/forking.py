"""Runs tasks in copies of this process, which need not import anything before they start."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_PATIENCE_SECONDS = 0.1  # with a task whose result is no longer wanted
_inherited_tasks: list[Callable[[], Any]] = []  # filled in workers only


def can_fork() -> bool:
    """Whether this is a program's main process on Linux, and has a single thread.

    A copy gets only the calling thread, so a lock that another thread held would never open.
    """
    if sys.platform != "linux" or len(list(Path("/proc/self/task").glob("*"))) != 1:
        return False
    from multiprocessing import parent_process

    return parent_process() is None


def in_halves(
    work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], fewest: int
) -> list[Result]:
    """The same as `work(items)`. From `fewest` items on, a second core takes half of them.

    Only the results of that half come back, and nothing else that `work` alters.
    """
    if len(items) < fewest or not _has_second_core():
        return work(items)
    middle = len(items) // 2
    with meanwhile(partial(work, items[middle:])) as second_half:
        return work(items[:middle]) + second_half()


@contextmanager
def meanwhile(task: Callable[[], Result], is_long: bool = True) -> Iterator[Callable[[], Result]]:
    """A second core does a long task while the block runs. Call what this gives for the result."""
    if is_long and _has_second_core():
        with in_forks([task], 1) as results:
            yield partial(next, results)
    else:
        yield task


def _has_second_core() -> bool:
    return can_fork() and len(os.sched_getaffinity(0)) > 1


@contextmanager
def in_forks(
    tasks: Sequence[Callable[[], Result]], workers: int, prepare: Callable[[], None] = lambda: None
) -> Iterator[Iterator[Result]]:
    """Start the tasks and give their results in order. Each worker calls `prepare` first."""
    import multiprocessing  # This is slow to import, and most scores start no worker.
    from concurrent.futures import ProcessPoolExecutor, wait

    forking, others = multiprocessing.get_context("fork"), set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, forking, _start_worker, (tasks, prepare)) as pool:
        futures = [pool.submit(_run, number) for number in range(len(tasks))]

        def results() -> Iterator[Result]:
            while futures:
                yield futures[0].result()
                del futures[0]  # Memory then stays flat, however many tasks there are.

        try:
            yield results()
        finally:
            running = [future for future in futures if not future.cancel()]
            while wait(running, _PATIENCE_SECONDS).not_done:
                for worker in set(multiprocessing.active_children()) - others:
                    assert worker.pid
                    os.kill(worker.pid, signal.SIGINT)


def _start_worker(tasks: Sequence[Callable[[], Any]], prepare: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # A collection would write to every inherited page, and so copy it.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _inherited_tasks[:] = tasks
    prepare()


def _run(number: int) -> Any:
    """Only a task can be interrupted. The pool would wait for ever for half of a result."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return _inherited_tasks[number]()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)
