"""Lends variables to libraries that take their settings from nowhere else."""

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
