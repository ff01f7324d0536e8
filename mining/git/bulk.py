"""Many blobs from one request, which spares a round trip to git for each."""

import io
from collections.abc import Iterator, Sequence

from faultcast.mining.git.process import run_git
from faultcast.mining.git.repository import Repository


def read_blobs(repository: Repository, blobs: Sequence[str]) -> Iterator[bytes]:
    requests = "".join(f"{blob}\n" for blob in blobs).encode()
    printed = run_git(repository.scratch, "cat-file", "--batch", "--buffer", stdin=requests)
    replies = io.BytesIO(printed)
    for blob in blobs:
        *_, size = replies.readline().split()
        # For a missing one, the single reader has the message.
        yield replies.read(int(size) + 1)[:-1] if size.isdigit() else repository.blobs.read(blob)
