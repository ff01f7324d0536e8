"""Speaks to the workflow's runner: log, annotations, job summary and step outputs."""

import logging
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from faultcast.bot.report.render.escape import log_line, prose
from faultcast.bot.review.forge import Severity

MAX_SUMMARY_BYTES = 1_000_000  # the runner drops a summary of more than 1 MiB
MAX_ANNOTATIONS = 10
MAX_ANNOTATION_LENGTH = 4_000
MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Runner(logging.Handler):
    def __init__(self, environ: Mapping[str, str]) -> None:
        super().__init__()
        self._environ = environ
        self._summary_room = MAX_SUMMARY_BYTES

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
        for line in self._redact(self.format(record)).split("\n"):
            print(log_line(line), file=sys.stderr, flush=True)

    def annotate(self, severity: Severity, message: str, **properties: str | int) -> None:
        listed = ",".join(
            f"{name}={str(value).translate(PROPERTY_ESCAPES)}"
            for name, value in ({"title": "Faultcast"} | properties).items()
        )
        text = log_line(self._redact(message))[:MAX_ANNOTATION_LENGTH]
        print(f"::{severity} {listed}::{text.translate(MESSAGE_ESCAPES)}", flush=True)

    def tell(self, severity: Severity, message: str) -> None:
        """Say a plain sentence in both the log and the summary."""
        self.annotate(severity, message)
        self.summarise(f"> **{severity.capitalize()}:** {prose(self._redact(message))}")

    def summarise(self, markdown: str) -> None:
        content = f"{self._redact(markdown).strip()}\n\n".encode()[: self._summary_room]
        self._summary_room -= len(content)
        self._append("GITHUB_STEP_SUMMARY", content)

    def output(self, name: str, value: object) -> None:
        """The runner keeps a name's last value."""
        delimiter = uuid.uuid4().hex
        self._append("GITHUB_OUTPUT", f"{name}<<{delimiter}\n{value}\n{delimiter}\n".encode())

    def _append(self, variable: str, content: bytes) -> None:
        if path := self._environ.get(variable):
            with Path(path).open("ab") as file:
                file.write(content)

    def _redact(self, text: str) -> str:
        token = self._environ.get("GITHUB_TOKEN", "").strip()
        return text.replace(token, "***") if len(token) >= 8 else text
