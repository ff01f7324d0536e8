"""Which log messages the user sees."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

LOGGER = logging.getLogger("faultcast")


class WarnOnce(logging.Filter):
    """Drops a repeated warning, since a command may read one history twice, and masks secrets."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        from faultcast.syntax.languages.secrets import masked

        record.msg, record.args = masked(record.getMessage()), ()
        if record.levelno != logging.WARNING:
            return True
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


@contextmanager
def without_tracker_hint() -> Iterator[None]:
    """For quick questions, which would repeat the advice to set a tracker with every answer."""
    from faultcast.mining.dataset.building import TRACKER_HINTS

    was_disabled, TRACKER_HINTS.disabled = TRACKER_HINTS.disabled, True
    try:
        yield
    finally:
        TRACKER_HINTS.disabled = was_disabled
