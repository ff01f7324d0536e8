"""The patches of any number of commits, from one git process."""

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence

from faultcast.mining.git.blobs import MAX_FILE_BYTES, MISSING_OBJECTS
from faultcast.mining.git.patch_parser import BINARY, Patch, parse_patches
from faultcast.mining.git.process import (
    PIPE_BYTES,
    GitError,
    encode,
    git_command,
    git_environment,
    run_git,
    widen_pipe,
)
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.errors import FaultcastError
from faultcast.syntax.languages.registry import extension_of, is_read

MAX_CHANGE_FILES = 100_000
MAX_CHANGE_BYTES = 256 << 20
MAX_MISSING_FILES = 1000

# git prints a file over the threshold as binary, without comparing its lines.
_DIFF_TREE = (
    *("-c", f"core.bigFileThreshold={MAX_FILE_BYTES}", "-c", f"core.attributesFile={os.devnull}"),
    *("diff-tree", "--stdin", "--root", "--always", "-r", "--raw"),
)
_RENAMES = ("-M", "-l3000")
_PATCHES = (*_RENAMES, "-p", "-U0", "--full-index")
_MANY_PAIRS = 200  # for which it pays to list a tree first
_END_OF_COMMIT = b"\n=\n"  # diff-tree echoes an input line that names no commit


Pair = tuple[str, str | None]  # a commit, and what it is compared with


def stream_patches(
    repository: Repository, pairs: Sequence[Pair], globs: Sequence[str]
) -> Iterator[list[Patch]]:
    """The patches of each pair."""
    if len(pairs) >= _MANY_PAIRS:
        # For each file that it passes, git tries the globs from the last one until one fits.
        files = Counter(map(extension_of, repository.files_at(pairs[-1][0])))
        globs = sorted(globs, key=lambda glob: files[extension_of(glob)])
    return _stream_all(repository, pairs, _PATCHES, globs)


def read_listings(repository: Repository, pairs: Sequence[Pair]) -> list[list[Patch]]:
    """The source files that `stream_patches` gives for each pair, with no lines.

    Matching paths against all source globs takes git three times as long as comparing the trees.
    So it gets only the globs that occur, and only where it has to look for renamed files.
    """
    pairs = pairs[::-1]  # git stores old trees as differences from newer ones.
    listings = [
        [patch for patch in patches if is_read(patch.path)]
        for patches in _stream(repository, pairs, is_limited=False)
    ]
    again = [at for at, patches in enumerate(listings) if _needs_second_look(patches)]
    globs = sorted({"*." + patch.path.rpartition(".")[2] for at in again for patch in listings[at]})
    with_renames = _stream_all(repository, [pairs[at] for at in again], _RENAMES, globs)
    for at, patches in zip(again, with_renames, strict=True):
        listings[at] = patches
    return listings[::-1]


def _needs_second_look(patches: Sequence[Patch]) -> bool:
    """Whether the change may rename a file, or is too large and must be refused."""
    adds = any(patch.old_blob is None for patch in patches)
    deletes = adds and any(patch.blob is None for patch in patches)
    return deletes or len(patches) > MAX_CHANGE_FILES


def stream_paths(repository: Repository, pairs: Sequence[Pair]) -> Iterator[list[Patch]]:
    """Every file that differs, in any language. Reads none of them."""
    return _stream(repository, pairs)


def _stream_all(
    repository: Repository, pairs: Sequence[Pair], options: Sequence[str], globs: Sequence[str]
) -> Iterator[list[Patch]]:
    done = 0
    while done < len(pairs):
        try:
            for patches in _stream(repository, pairs[done:], *options, "--", *globs):
                yield patches
                done += 1
        except GitError as error:
            yield _around_missing_files(repository, pairs[done], options, globs, error)
            done += 1


def _around_missing_files(
    repository: Repository,
    pair: Pair,
    options: Sequence[str],
    globs: Sequence[str],
    error: GitError,
) -> list[Patch]:
    """Read a change although the clone lacks some of its files. Those are marked as binary."""
    [listed] = _stream(repository, [pair], "--", *globs)
    missing = [
        patch._replace(body=BINARY)
        for patch in listed
        if not all(repository.has(blob) for blob in (patch.old_blob, patch.blob) if blob)
    ]
    if not 0 < len(missing) <= MAX_MISSING_FILES:
        raise error
    others = [os.fsdecode(b":(exclude,literal)" + encode(patch.path)) for patch in missing]
    [readable] = _stream(repository, [pair], *options, "--", *globs, *others)
    return readable + missing


def _stream(
    repository: Repository, pairs: Sequence[Pair], *options: str, is_limited: bool = True
) -> Iterator[list[Patch]]:
    with tempfile.TemporaryFile() as requests, tempfile.TemporaryFile() as errors:
        lines = (f"{commit} {before or ''}".strip() for commit, before in pairs)
        requests.writelines(line.encode() + _END_OF_COMMIT for line in lines)
        requests.seek(0)
        with subprocess.Popen(
            git_command(repository.scratch, *_DIFF_TREE, *options),
            stdin=requests,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=git_environment({"GIT_FLUSH": "0"}),
        ) as process:
            assert process.stdout
            widen_pipe(process.stdout)
            yield from map(parse_patches, _split_commits(process.stdout.fileno(), is_limited))
        if process.returncode:
            errors.seek(0)
            cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise GitError(f"git cannot read the history ({cause}). {MISSING_OBJECTS}")


def _split_commits(descriptor: int, is_limited: bool) -> Iterator[bytes]:
    pending = bytearray()
    while chunk := os.read(descriptor, PIPE_BYTES):
        searched = max(0, len(pending) - len(_END_OF_COMMIT))
        pending += chunk
        while (end := pending.find(_END_OF_COMMIT, searched)) >= 0:
            may_be_over = is_limited and end > MAX_CHANGE_FILES
            if may_be_over and pending.count(b"\n:", 0, end) > MAX_CHANGE_FILES:
                raise _too_large(pending, f"{MAX_CHANGE_FILES:,} source files")
            yield bytes(pending[:end])
            del pending[: end + len(_END_OF_COMMIT)]
            searched = 0
        if is_limited and len(pending) > MAX_CHANGE_BYTES:
            raise _too_large(pending, f"{MAX_CHANGE_BYTES >> 20} MiB of source")


def _too_large(diff: bytearray, limit: str) -> FaultcastError:
    return FaultcastError(
        f"The change {diff[:10].decode()} touches over {limit}, which is the limit. "
        "Split it, or stop before it with --until."
    )


def diff_as_text(repository: Repository, old: bytes, new: bytes) -> bytes:
    """The patch between two texts, for the rare files that the stream cannot compare."""
    store = ("hash-object", "-w", "--no-filters", "--stdin")
    blobs = [repository.write(*store, stdin=text) for text in (old, new)]
    return run_git(repository.scratch, "diff", "--text", "-U0", *blobs)
