"""Turns a copy of a working tree into a checkout of one commit."""

import os
from pathlib import Path

from msgspec.structs import replace

from faultcast.mining.git.process import GitError, decode, encode, run_git
from faultcast.mining.git.repository import Origin, Repository


def files_of(repository: Repository, commit: str) -> list[str]:
    return _split(repository.git("ls-tree", "-r", "-z", "--name-only", commit))


def top_folder(repository: Repository, folder: Path) -> Path | None:
    """The top of the working tree around the folder, or None if it is a bare repository."""
    origin = replace(repository.origin, path=folder)
    try:
        return Path(os.fsdecode(encode(origin.git("rev-parse", "--show-toplevel"))))
    except GitError:
        return None


def start_repository(copy: Path, repository: Repository, head: str, contents: str) -> set[str]:
    """Give the copy a git repository of its own, and return the paths of the files in `contents`.

    Builds often ask git for a version, so the copy has the history and the tags. It has no remote,
    no hook and no setting of the user's, since those can hold a token.
    """
    run_git(copy, "init", "--quiet", "--template=", f"--object-format={repository.object_format}")
    borrowed = os.fsencode(repository.scratch / "objects") + b"\n"
    (copy / ".git/objects/info/alternates").write_bytes(borrowed)
    tags = repository.origin.git("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
    (copy / ".git/packed-refs").write_bytes(encode(f"{tags}\n" if tags else ""))
    (copy / ".git/HEAD").write_text(f"{head}\n")
    run_git(copy, "read-tree", contents)
    return set(_split(decode(run_git(copy, "ls-files", "-z"))))


def clean_files(working_tree: Origin) -> dict[str, str | None]:
    """The blob of each tracked file. It is None if the file on disk differs from the index."""
    blobs: dict[str, str | None] = {**_blobs(working_tree.git("ls-files", "-z", "--stage"))}
    return blobs | dict.fromkeys(_split(working_tree.git("ls-files", "-z", "--modified")))


def untracked_files(working_tree: Origin) -> list[str]:
    """The files that git neither tracks nor ignores."""
    return _split(working_tree.git("ls-files", "-z", "--others", "--exclude-standard"))


def write_differing_files(copy: Path, present: dict[str, str | None]) -> None:
    """Write each file of the copy's index whose blob is not the one that is `present` on disk.

    The other files are left alone, so that what a filter such as Git LFS made of them stays.
    """
    wanted = _blobs(decode(run_git(copy, "ls-files", "-z", "--stage")))
    paths = "".join(f"{path}\0" for path, blob in wanted.items() if present.get(path) != blob)
    run_git(copy, "checkout-index", "--force", "-z", "--stdin", stdin=encode(paths))


def _blobs(listing: str) -> dict[str, str]:
    entries = (entry.split("\t", 1) for entry in _split(listing))
    return {path: details.split()[1] for details, path in entries}


def _split(listing: str) -> list[str]:
    return listing.split("\0")[:-1]
