"""Runs commands, and reads what they wrote."""

import os
import subprocess
import sys
from pathlib import Path

from faultcast.bot.commands.mine import mine_repository
from faultcast.bot.workspace.opening import Source

ROOT = Path(__file__).parents[2]


def environment(**variables):
    return (
        os.environ
        | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1", "FAULTCAST_DEBUG": ""}
        | variables
    )


def start(*arguments, **variables):
    command = [sys.executable, "-m", "faultcast", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=environment(**variables), text=True, **pipes)


def faultcast(*arguments, **variables):
    """The exit code and the messages."""
    with start(*arguments, **variables) as process:
        _, messages = process.communicate()
    return process.returncode, messages


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def tables(repo, out, **source):
    mine_repository(Source(repo, **source), out)
    return contents(out)


def folders(out):
    return sorted(folder.name for folder in out.iterdir())
