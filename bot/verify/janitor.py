"""A small process that cleans up after `verify`, even if `verify` is killed."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

# Each line of input is the process group that now runs tests, or is empty. The input ends when
# Faultcast does, and its last line is `done` unless Faultcast was killed. Tests may leave read-only
# folders behind. Files may be hard links to the user's, so their modes are never changed.
_SCRIPT = r"""
trap '' HUP INT TERM
while read -r line; do last=$line; done
case $last in
  done) set -- "$1" ;;
  ?*) kill -s KILL -- "-$last" ;;
esac
rm -rf -- "$@" && exit
sleep 1
find "$@" -type d -exec chmod u+rwx {} \;
rm -rf -- "$@"
"""


@dataclass(frozen=True)
class Janitor:
    _input: IO[bytes]

    def watch(self, process_group: int | None) -> None:
        """Name the process group to kill if Faultcast dies. None means that no test is running."""
        self._input.write(f"{process_group or ''}\n".encode())


@contextmanager
def hire_janitor(folder: Path, also_after_a_kill: Path) -> Iterator[Janitor]:
    """`folder` is removed at the end in any case, and the other folder if Faultcast is killed."""
    with subprocess.Popen(
        ["/bin/sh", "-c", _SCRIPT, "janitor", folder, also_after_a_kill],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        cwd="/",
        env={"PATH": os.environ.get("PATH", os.defpath)},
        start_new_session=True,  # A signal to Faultcast's process group must not reach it.
    ) as process:
        assert process.stdin
        try:
            yield Janitor(process.stdin)
        finally:
            process.stdin.write(b"done\n")
