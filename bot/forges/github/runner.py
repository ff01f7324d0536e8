"""Speaks to the workflow's runner: log, annotations, job summary and step outputs."""

import uuid
from collections.abc import Mapping
from pathlib import Path

from faultcast.bot.report.render.escape import log_line, prose
from faultcast.bot.review.forge import Severity
from faultcast.bot.review.job_log import JobLog

MAX_SUMMARY_BYTES = 1_000_000  # the runner drops a summary of more than 1 MiB
MAX_ANNOTATIONS = 10
MAX_ANNOTATION_LENGTH = 4_000
MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Runner(JobLog):
    def __init__(self, environ: Mapping[str, str]) -> None:
        super().__init__(environ.get("GITHUB_TOKEN", ""))
        self._environ = environ
        self._summary_room = MAX_SUMMARY_BYTES

    def annotate(self, severity: Severity, message: str, **properties: str | int) -> None:
        listed = ",".join(
            f"{name}={str(value).translate(PROPERTY_ESCAPES)}"
            for name, value in ({"title": "Faultcast"} | properties).items()
        )
        text = log_line(self.redact(message))[:MAX_ANNOTATION_LENGTH]
        print(f"::{severity} {listed}::{text.translate(MESSAGE_ESCAPES)}", flush=True)

    def tell(self, severity: Severity, message: str) -> None:
        """Say a plain sentence in both the log and the summary."""
        self.annotate(severity, message)
        self.summarise(f"> **{severity.capitalize()}:** {prose(self.redact(message))}")

    def summarise(self, markdown: str) -> None:
        content = f"{self.redact(markdown).strip()}\n\n".encode()[: self._summary_room]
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
