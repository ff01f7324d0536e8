"""Runs Faultcast on extreme inputs under a cap: python -m benchmarks.limits [WORDS]...

With WORDS, only the inputs whose names hold one of them are run.
"""

import os
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.limits.inputs import INPUTS, Command
from benchmarks.markdown import table

MEMORY, SECONDS = 4 << 30, 40  # of address space, and of CPU time
_OUTCOMES = {0: "Read", 2: "Refused"}


class Cost(NamedTuple):
    outcome: str
    seconds: float  # of CPU time, with that of git
    megabytes: int  # of the largest process


def _cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def _run(folder: Path, command: Command) -> Cost:
    environment = os.environ | {"FAULTCAST_CACHE": tempfile.mkdtemp(dir=folder)}
    with (folder / "errors").open("w") as errors:
        process = subprocess.Popen(
            [sys.executable, *command],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=_cap,
        )
        _, status, used = os.wait4(process.pid, 0)
    if code := os.waitstatus_to_exitcode(status):
        click.echo((folder / "errors").read_text()[-300:], err=True, nl=False)
    outcome = _OUTCOMES.get(code, f"Failed with {code}")
    return Cost(outcome, used.ru_utime + used.ru_stime, used.ru_maxrss // 1024)


def _prepare(name: str, folder: Path) -> list[Command]:
    return INPUTS[name](folder)


@click.command()
@click.argument("words", nargs=-1)
def main(words: tuple[str, ...]) -> None:
    rows = []
    for name in INPUTS:
        if words and not any(word in name for word in words):
            continue
        with tempfile.TemporaryDirectory() as folder:
            # Memory that this process took would count for the processes that it starts.
            with ProcessPoolExecutor(1) as builder:
                commands = builder.submit(_prepare, name, Path(folder)).result()
            costs = [_run(Path(folder), command) for command in commands]
        click.echo(
            f"{name}: {', '.join(f'{c.seconds:.1f} s {c.megabytes} MB' for c in costs)}", err=True
        )
        outcomes = " or ".join(sorted({cost.outcome for cost in costs}))
        seconds, megabytes = max(c.seconds for c in costs), max(c.megabytes for c in costs)
        rows.append([name, outcomes, f"{seconds:.1f} s", f"{megabytes} MB"])
    click.echo(table("The costliest command", ["Input", "Outcome", "CPU time", "Memory"], rows))


if __name__ == "__main__":
    main()
