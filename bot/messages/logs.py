"""Which log messages the user sees."""

import logging

LOGGER = logging.getLogger("faultcast")


class WarnOnce(logging.Filter):
    """A command may go over one history several times."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING:
            return True
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new
