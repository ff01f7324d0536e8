"""Runs tasks in copies of this process, which need not import anything before they start."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

_inherited_tasks: list[Callable[[], Any]] = []  # filled in workers only


def can_fork() -> bool:
    """A copy has only the calling thread, so a lock that another thread held would never open."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


@contextmanager
def in_forks(
    tasks: Sequence[Callable[[], Result]], workers: int, prepare: Callable[[], None]
) -> Iterator[Iterator[Result]]:
    """Start the tasks and give their results in order. Each worker calls `prepare` first."""
    forking, others = multiprocessing.get_context("fork"), set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, forking, _start_worker, (tasks, prepare)) as pool:
        futures = [pool.submit(_run, number) for number in range(len(tasks))]
        try:
            # A result is dropped as soon as it is given, so that memory stays flat.
            yield (futures.pop(0).result() for _ in tasks)
        finally:
            if not all(future.done() for future in futures) or sys.exception():
                for worker in set(multiprocessing.active_children()) - others:
                    worker.terminate()


def _start_worker(tasks: Sequence[Callable[[], Any]], prepare: Callable[[], None]) -> None:
    gc.freeze()  # A collection would write to every inherited page, and so copy it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # The parent alone reports an interruption.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _inherited_tasks[:] = tasks
    prepare()


def _run(number: int) -> Any:
    return _inherited_tasks[number]()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
