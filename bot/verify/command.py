"""Runs the user's test command in the scratch copy."""

import os
import posixpath
import re
import shlex
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from faultcast.bot.verify.environment import command_environment
from faultcast.bot.verify.scratch import Scratch
from faultcast.mining.support.errors import FaultcastError
from faultcast.syntax.languages.registry import stem_of

PLACEHOLDER = "{tests}"
# Without these, Maven fails in each module that has none of the named tests.
_MAVEN_MODULES = ("-DfailIfNoTests=false", "-Dsurefire.failIfNoSpecifiedTests=false")
_KEPT_BYTES = 1 << 20  # of the start of the output, and of its end
_MAX_OUTPUT_BYTES = 1 << 30  # A test that prints without end counts as hung.
_POLL_SECONDS = 0.005
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Run(Struct, frozen=True):
    status: int | None  # None if the run was stopped, and negative if a signal ended it
    output: str
    seconds: float

    @property
    def passed(self) -> bool:
        return self.status == 0


class Focus(Struct, frozen=True):
    """Narrows a run to the test that failed, as far as the command allows."""

    file: str | None = None  # as the test runner printed it
    options: tuple[str, str] | None = (
        None  # a variable that the runner reads, and what to add to it
    )


class TestCommand:
    def __init__(self, words: Sequence[str], scratch: Scratch) -> None:
        move, program = scratch.move, words[0]
        if program.startswith("../"):  # It may lie beside the repository, where the copy is not.
            start = move.original / scratch.start.relative_to(move.copy)
            program = os.path.normpath(start / program)
        self._words = [move.in_text(word) for word in (program, *words[1:])]
        self._scratch = scratch
        self._environment = command_environment(scratch)
        self.takes_tests = any(PLACEHOLDER in word for word in words)

    def run(self, tests: Sequence[str], seconds: float, focus: Focus | None = None) -> Run:
        """Run these test files, or all tests if there are none, for at most `seconds`."""
        scratch = self._scratch
        paths = [os.path.relpath(scratch.move.copy / test, scratch.start) for test in tests]
        environment = dict(self._environment)
        if focus and focus.file and (scratch.start / focus.file).is_file():
            paths = [focus.file]
        if focus and focus.options:
            name, options = focus.options
            environment[name] = f"{environment.get(name, '')} {options}".strip()
        log = scratch.folder / "output"
        started = time.monotonic()
        process = self._start(fill_in_tests(self._words, paths), environment, log)
        try:
            scratch.janitor.watch(process.pid)
            while (status := process.poll()) is None and time.monotonic() < started + seconds:
                if log.stat().st_size > _MAX_OUTPUT_BYTES:
                    break
                time.sleep(_POLL_SECONDS)
        finally:
            # A server that a test left running would still hold the code of this run.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            scratch.janitor.watch(None)
        return Run(status, _read_output(log), time.monotonic() - started)

    def _start(
        self, words: list[str], environment: dict[str, str], log: Path
    ) -> subprocess.Popen[bytes]:
        with log.open("wb") as output:
            try:
                return subprocess.Popen(
                    words,
                    cwd=self._scratch.start,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as error:
                raise FaultcastError(
                    f"Cannot run {words[0]!r}: {error.strerror}. Give the program and its "
                    "arguments as separate words, or a shell's line as: sh -c 'LINE'"
                ) from error


def fill_in_tests(words: Sequence[str], tests: Sequence[str]) -> list[str]:
    """Put the test files in place of `{tests}`, in the form that the test runner takes."""
    paths = [f"./{path}" if path.startswith(("-", "@")) else path for path in tests]
    if re.search(r"\bgo(?: test|testsum)\b", " ".join(words)):
        packages = (f"./{posixpath.dirname(path)}" for path in paths)
        paths = list(dict.fromkeys(packages)) or ["./..."]
    maven_option = f"-Dtest={PLACEHOLDER}"
    classes = ["-Dtest=" + ",".join(map(stem_of, paths)), *_MAVEN_MODULES] if paths else []
    filled = []
    for word in words:
        if word == PLACEHOLDER:
            filled += paths
        elif word == maven_option:
            filled += classes
        else:  # This is a line for a shell.
            line = word.replace(maven_option, shlex.join(classes))
            filled.append(line.replace(PLACEHOLDER, shlex.join(paths)))
    return filled


def _read_output(log: Path) -> str:
    with log.open("rb") as file:
        start = file.read(_KEPT_BYTES)
        file.seek(max(len(start), log.stat().st_size - _KEPT_BYTES))
        return _COLOURS.sub("", (start + file.read(_KEPT_BYTES)).decode(errors="replace"))
