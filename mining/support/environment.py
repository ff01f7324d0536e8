"""Settings of the whole process: variables that libraries read, and garbage collection."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lent_environment(**variables: str) -> Iterator[None]:
    """Afterwards the environment and `sys.path` are as they were, whatever a library did."""
    before, module_path = dict(os.environ), sys.path[:]
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before.items() - os.environ.items())
        sys.path[:] = module_path


def collect_garbage_rarely() -> None:
    """For Faultcast's own processes, where nearly all that is built lives to the end."""
    gc.set_threshold(1_000_000)
