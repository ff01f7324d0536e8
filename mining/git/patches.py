"""The Java patches of any number of commits, from one git process."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from itertools import pairwise

from mining.errors import FaultcastError
from mining.git.blobs import MAX_FILE_BYTES, MISSING_OBJECTS
from mining.git.patch_parser import Patch, parse_patches
from mining.git.process import git_environment, run_git
from mining.git.repository import Repository

# git prints a file over the threshold as binary, without comparing its lines.
_DIFF_TREE = (
    *("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}", "-c", f"core.attributesFile={os.devnull}"),
    *("diff-tree", "--stdin", "--root", "--always", "-r", "-M", "-l3000"),
    *("--raw", "-p", "-U0", "--full-index", "--", "*.java"),
)
_END_OF_COMMIT = b"\n=\n"  # diff-tree echoes an input line that names no commit
_PIPE_BYTES = 1 << 20


def stream_patches(
    repository: Repository, parent: str | None, commits: Sequence[str]
) -> Iterator[list[Patch]]:
    """Each commit's patches against the one before it; the first's against `parent`."""
    with tempfile.TemporaryFile() as requests, tempfile.TemporaryFile() as errors:
        for before, commit in pairwise([parent, *commits]):
            requests.write(f"{commit} {before or ''}".strip().encode() + _END_OF_COMMIT)
        requests.seek(0)
        with subprocess.Popen(
            ["git", "-C", repository.scratch, *_DIFF_TREE],
            stdin=requests,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=git_environment(),
            pipesize=_PIPE_BYTES,
        ) as process:
            assert process.stdout
            yield from map(parse_patches, _split_commits(process.stdout.fileno()))
        if process.returncode:
            errors.seek(0)
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise FaultcastError(f"git cannot read the Java history ({cause}). {MISSING_OBJECTS}")


def _split_commits(descriptor: int) -> Iterator[bytes]:
    pending = bytearray()
    while chunk := os.read(descriptor, _PIPE_BYTES):
        searched = max(0, len(pending) - len(_END_OF_COMMIT))
        pending += chunk
        while (end := pending.find(_END_OF_COMMIT, searched)) >= 0:
            yield bytes(pending[:end])
            del pending[: end + len(_END_OF_COMMIT)]
            searched = 0


def diff_as_text(repository: Repository, old_blob: str, blob: str) -> bytes:
    """The patch between two files that git takes for binary, such as source with a NUL in it."""
    return run_git(repository.scratch, "diff", "--text", "-U0", old_blob, blob)


def changed_paths(repository: Repository, base: str, head: str) -> list[str]:
    """Every path that differs, in any language. Reads no file."""
    return repository.git("diff-tree", "-r", "-z", "--name-only", base, head).split("\0")[:-1]
