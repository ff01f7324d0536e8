"""Times whole processes, for the speed benchmarks."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import click
import psutil

from faultcast.mining.git.process import run_git

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SAMPLE_SECONDS = 0.5


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the process and its children together


def time_process(command: Sequence[object], folder: Path | None = None, **variables: str) -> Timing:
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = psutil.Popen(
            list(map(str, command)),
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=os.environ | variables,
        )
        samples: list[int] = []
        done = threading.Event()
        threading.Thread(target=_sample, args=(process, samples, done), daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        done.set()
        if status:
            errors.seek(0)
            raise click.ClickException(f"{command} failed:\n{errors.read().decode()}")
    return Timing(seconds, max([usage.ru_maxrss * 1024, *samples]) / 1e6)


def time_faultcast(*arguments: object, cache: Path | None = None) -> Timing:
    """Without `cache`, the cache is cold."""
    with tempfile.TemporaryDirectory() as cold:
        command = [sys.executable, "-m", "faultcast", *arguments]
        return time_process(command, FAULTCAST_CACHE=str(cache or cold))


def median(timings: Sequence[Timing]) -> Timing:
    """The median time, with the highest memory."""
    return Timing(sorted(timings)[len(timings) // 2].seconds, max(t.megabytes for t in timings))


@contextmanager
def scratch_clone(repo: Path, *options: str) -> Iterator[Path]:
    """For tools that write into a repository. Its parent folder is scratch too."""
    with tempfile.TemporaryDirectory() as folder:
        cloning = ("clone", "-q", "--shared", *options, str(repo.absolute()), "clone")
        run_git(Path(folder), *cloning, ok=128)  # the checkout may lack a few large files
        yield Path(folder, "clone")


def print_header(*columns: str) -> None:
    click.echo()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: object) -> None:
    click.echo(f"| {' | '.join(map(str, cells))} |")


def _sample(process: psutil.Process, samples: list[int], done: threading.Event) -> None:
    while not done.wait(_SAMPLE_SECONDS):
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            # A page that several of them share counts once in all.
            samples.append(sum(each.memory_full_info().pss for each in family))
