"""Starts git, shut off from the user's settings and locale."""

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from faultcast.mining.support.errors import FaultcastError

ISOLATION = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": "",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
PIPE_BYTES = 1 << 20


class GitError(FaultcastError):
    """git ended with an error. The message holds git's own words."""


def decode(printed: bytes) -> str:
    """What git printed as text, alike in every locale and with no byte lost."""
    return printed.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def git_environment(extra: Mapping[str, str | None] | None = None) -> dict[str, str]:
    """The variables to run git with. A None in `extra` unsets a variable."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    joined = {**inherited, **ISOLATION, **(extra or {})}
    return {name: value for name, value in joined.items() if value is not None}


def git_command(folder: Path, *arguments: str) -> list[str]:
    """The command line for git. A bare repository is named, since git may refuse to find one."""
    is_bare = (folder / "HEAD").is_file() and not (folder / ".git").exists()
    explicit = ["--git-dir=."] if is_bare and (folder / "objects").is_dir() else []
    return ["git", "-C", str(folder), *explicit, *arguments]


def widen_pipe(output: IO[bytes] | None) -> None:
    """Lets git work further ahead of its reader. Linux refuses once a user has many wide pipes."""
    if output and sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(output, fcntl.F_SETPIPE_SZ, PIPE_BYTES)


def run_git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str | None] | None = None,
    ok: int = 0,
) -> bytes:
    """Run one git command in `folder` and return what it printed. `ok` is another good status."""
    try:
        done = subprocess.run(
            git_command(Path(folder), *arguments),
            input=stdin,
            capture_output=True,
            env=git_environment(env),
        )
    except FileNotFoundError as error:
        raise FaultcastError("git is not installed. Install git 2.34 or later.") from error
    if done.returncode not in (0, ok):
        raise GitError(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
