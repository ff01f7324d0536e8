"""File contents, served by one long-lived git process."""

import subprocess
from pathlib import Path

from mining.errors import FaultcastError
from mining.git.process import git_environment

MAX_FILE_BYTES = 1 << 20
MISSING_OBJECTS = (
    "If this is a partial clone, clone again without --filter; otherwise run `git fsck`."
)


class BlobReader:
    def __init__(self, git_dir: Path) -> None:
        self._process = subprocess.Popen(
            ["git", "-C", git_dir, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=git_environment(),
        )

    def read(self, blob: str) -> bytes:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.write(f"{blob}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise FaultcastError(f"The repository lacks the file {blob}. {MISSING_OBJECTS}")
        content: bytes = replies.read(int(header[2]))
        replies.read(1)
        return content

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
