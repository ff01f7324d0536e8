"""Shows progress on a terminal, once a wait has become long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_PATIENCE_SECONDS = 1.0


def progress(items: Iterable[Item], what: str, total: int) -> Iterator[Item]:
    if not sys.stderr.isatty():
        yield from items
        return
    started, left = time.monotonic(), iter(items)
    for done, item in enumerate(left, 1):
        yield item
        if time.monotonic() - started > _PATIENCE_SECONDS:
            # These are slow to import, and most runs are over before this.
            from multiprocessing import parent_process

            from tqdm import tqdm

            class Bar(tqdm):  # type: ignore[type-arg]
                monitor_interval = 0  # Its thread would keep this process from being forked.

            is_worker = parent_process() is not None
            yield from Bar(
                left, what, total, leave=False, file=sys.stderr, initial=done, disable=is_worker
            )
