"""A job's log, in which the repository's text starts no command and no token shows."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from faultcast.bot.report.render.escape import log_line
from faultcast.syntax.languages.secrets import MASK, masked

SHORTEST_TOKEN = 8


class JobLog(logging.Handler):
    def __init__(self, *tokens: str) -> None:
        super().__init__()
        self._tokens = [token.strip() for token in tokens if len(token.strip()) >= SHORTEST_TOKEN]

    @contextmanager
    def owning_the_log(self) -> Iterator[None]:
        """Any message may quote the repository, so every one goes through `emit`."""
        root = logging.getLogger()
        previous, root.handlers = root.handlers, [self]
        try:
            yield
        finally:
            root.handlers = previous

    def emit(self, record: logging.LogRecord) -> None:
        self.write(masked(self.format(record)))

    def write(self, text: str) -> None:
        for line in self.redact(text).split("\n"):
            print(log_line(line), file=sys.stderr, flush=True)

    def redact(self, text: str) -> str:
        for token in self._tokens:
            text = text.replace(token, MASK)
        return text
