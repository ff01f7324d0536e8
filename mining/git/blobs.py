"""File contents and sizes, each served by one long-lived git process."""

import subprocess
from pathlib import Path
from typing import IO

from faultcast.mining.git.process import git_environment
from faultcast.mining.support.errors import FaultcastError

MAX_FILE_BYTES = 1 << 20
MISSING_OBJECTS = (
    "If this is a partial clone, clone again without --filter; otherwise run `git fsck`."
)


class BlobReader:
    def __init__(self, git_dir: Path) -> None:
        self._git_dir = git_dir
        self._processes: dict[str, subprocess.Popen[bytes]] = {}

    def read(self, blob: str) -> bytes:
        size, replies = self._ask("--batch", blob)
        content = replies.read(size or 0)
        if size is None or not replies.read(1):
            raise FaultcastError(f"git cannot read the file {blob}. {MISSING_OBJECTS}")
        return content

    def size(self, blob: str) -> int | None:
        """None if the repository lacks the object."""
        return self._ask("--batch-check", blob)[0]

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
            process.communicate()

    def _ask(self, mode: str, blob: str) -> tuple[int | None, IO[bytes]]:
        if mode not in self._processes:
            self._processes[mode] = subprocess.Popen(
                ["git", "-C", self._git_dir, "cat-file", mode],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=git_environment(),
            )
        requests, replies = self._processes[mode].stdin, self._processes[mode].stdout
        assert requests and replies
        requests.write(f"{blob}\n".encode())
        requests.flush()
        header = replies.readline().split()
        return int(header[2]) if len(header) == 3 else None, replies
