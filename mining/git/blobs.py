"""File contents and sizes, each served by one long-lived git process."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from faultcast.mining.git.process import encode, git_command, git_environment, widen_pipe
from faultcast.mining.support.errors import FaultcastError

MAX_FILE_BYTES = 1 << 20
MISSING_OBJECTS = (
    "If this is a partial clone, clone again without --filter; otherwise run `git fsck`."
)
_REMEMBERED_BYTES = 16 << 20
_REQUEST_BYTES = 4000  # any pipe holds this much, so asking never waits for git to be read


class BlobReader:
    def __init__(self, git_dir: Path, may_lack_any: Callable[[], bool] = lambda: False) -> None:
        """`may_lack_any` says whether the clone was made without files of ordinary size."""
        self._git_dir = git_dir
        self._may_lack_any = may_lack_any
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._owner = os.getpid()
        self._recent: dict[str, bytes] = {}
        self._recent_bytes = 0
        self._expected: list[str] = []  # asked for, with the replies still to be taken

    def read(self, blob: str) -> bytes:
        if blob in self._expected:
            self._take_expected()
        if (content := self._recent.get(blob)) is None:
            [(size, replies)] = self._ask_sizes("--batch", [blob])
            if size is None:
                raise _unreadable(blob)
            content = self._take(blob, size, replies)
        return content

    def read_small(self, blobs: Sequence[str | None]) -> list[bytes | None]:
        """None for each that is past the limit, or missing. Asking for many at once is quicker.

        A clone that lacks ordinary files is refused, since an answer would leave out what they say.
        """
        found = {blob: self._recent.get(blob) for blob in blobs if blob}
        wanted = [blob for blob, content in found.items() if content is None]
        lacks_one = False
        for blob, (size, replies) in zip(wanted, self._ask_sizes("--batch", wanted), strict=True):
            if size is not None and size <= MAX_FILE_BYTES:
                found[blob] = self._take(blob, size, replies)
            elif size is not None:
                for left in range(size + 1, 0, -MAX_FILE_BYTES):
                    replies.read(min(left, MAX_FILE_BYTES))
            else:
                lacks_one = True
        if lacks_one and self._may_lack_any():
            raise FaultcastError(
                "This is a partial clone, and it lacks files that Faultcast must read. "
                "Clone it again without --filter."
            )
        contents = (found[blob] if blob else None for blob in blobs)
        return [None if text is None or len(text) > MAX_FILE_BYTES else text for text in contents]

    def expect(self, blobs: Iterable[str]) -> None:
        """Asks git ahead for as many of these as one request holds. All must be of normal size."""
        self._take_expected()
        if wanted := [blob for blob in dict.fromkeys(blobs) if blob not in self._recent]:
            del wanted[_REQUEST_BYTES // (len(wanted[0]) + 1) :]
            self._send("--batch", [encode(f"{blob}\n") for blob in wanted])
            self._expected = wanted

    def size(self, blob: str) -> int | None:
        """None if the repository lacks the object."""
        if (content := self._recent.get(blob)) is not None:
            return len(content)
        [(size, _)] = self._ask_sizes("--batch-check", [blob])
        return size

    def find_all(self, commit: str, paths: Sequence[str]) -> list[str | None]:
        """The id of the file at each path, if there is one."""
        names = [f"{commit}:{path}".replace("\n", "\r") for path in paths]  # a line is a request
        headers = (header for header, _ in self._ask("--batch-check", names))
        return [
            header[0].decode() if header[1:2] == [b"blob"] and header[-1].isdigit() else None
            for header in headers
        ]

    def find(self, commit: str, path: str) -> str | None:
        return self.find_all(commit, [path])[0]

    def close(self) -> None:
        for process in self._processes.values():
            process.kill()
            process.communicate()
        # A memo of a function's past may still refer to this reader.
        self._recent.clear()
        self._recent_bytes = 0

    def _take(self, blob: str, size: int, replies: IO[bytes]) -> bytes:
        if len(reply := replies.read(size + 1)) <= size:  # git stops inside a damaged object
            raise _unreadable(blob)
        self._recent[blob] = content = reply[:-1]
        self._recent_bytes += len(content)
        while self._recent_bytes > _REMEMBERED_BYTES:
            self._recent_bytes -= len(self._recent.pop(next(iter(self._recent))))
        return content

    def _ask_sizes(self, mode: str, names: Sequence[str]) -> Iterator[tuple[int | None, IO[bytes]]]:
        for header, replies in self._ask(mode, names):
            yield int(header[2]) if len(header) == 3 else None, replies

    def _ask(self, mode: str, names: Sequence[str]) -> Iterator[tuple[list[bytes], IO[bytes]]]:
        """Each object's id, kind and size, and the stream that holds the rest of its reply."""
        lines = [encode(f"{name}\n") for name in names]
        at_once = max(1, _REQUEST_BYTES // max(map(len, lines), default=1))
        for start in range(0, len(lines), at_once):
            replies = self._send(mode, batch := lines[start : start + at_once])
            for _ in batch:
                yield replies.readline().split(), replies

    def _send(self, mode: str, lines: Sequence[bytes]) -> IO[bytes]:
        """Returns the stream of replies."""
        self._take_expected()
        if mode not in self._processes:
            self._processes[mode] = subprocess.Popen(
                git_command(self._git_dir, "cat-file", mode),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=git_environment(),
            )
            widen_pipe(self._processes[mode].stdout)
        requests, replies = self._processes[mode].stdin, self._processes[mode].stdout
        assert requests and replies
        requests.writelines(lines)
        requests.flush()
        return replies

    def _take_expected(self) -> None:
        if self._owner != os.getpid():  # A fork must not talk to its parent's git processes.
            self._owner, self._processes, self._expected = os.getpid(), {}, []
        expected, self._expected = self._expected, []
        for blob in expected:
            replies = self._processes["--batch"].stdout
            assert replies
            if len(header := replies.readline().split()) == 3:
                self._take(blob, int(header[2]), replies)


def _unreadable(blob: str) -> FaultcastError:
    return FaultcastError(f"git cannot read the file {blob}. {MISSING_OBJECTS}")
