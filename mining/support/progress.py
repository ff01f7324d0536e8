"""Shows progress on a terminal, once a wait has become long."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_PATIENCE_SECONDS = 1.0


def progress(items: Iterable[Item], what: str, total: int) -> Iterator[Item]:
    started, left = time.monotonic(), iter(items)
    for done, item in enumerate(left, 1):
        yield item
        if time.monotonic() - started > _PATIENCE_SECONDS:
            from tqdm import tqdm  # slow to import, and most runs are over before this

            yield from tqdm(
                left, what, total, leave=False, file=sys.stderr, initial=done, disable=None
            )
