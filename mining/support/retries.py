"""Tries a call again after a passing failure."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

log = logging.getLogger(__name__)

Result = TypeVar("Result")
# From an error and the number of earlier failures: the seconds to wait, or None to give up.
Patience = Callable[[Exception, int], float | None]


def retrying(
    call: Callable[[], Result],
    attempts: int,
    patience: Patience,
    describe: Callable[[Exception], str],
) -> Result:
    """A failed write may have taken effect, so `call` must be safe to run again from its start."""
    for failures in range(attempts - 1):
        try:
            return call()
        except Exception as error:
            if (wait := patience(error, failures)) is None:
                raise
            log.info("%s Trying again in %.0f s.", describe(error), wait)
            time.sleep(wait)
    return call()
