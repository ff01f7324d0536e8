"""Turns the index or the working tree into a tree of the scratch repository.

The tree is the one that git would commit. The work is done on a copy of the index, so no hook or
file monitor runs, and nothing is written to the user's repository.
"""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.git.process import GitError, decode, encode, run_git
from faultcast.mining.git.repository import Repository
from faultcast.mining.git.working_settings import working_environment
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable

_MAX_HASHED_BYTES = 8 * MAX_FILE_BYTES  # a larger file stands in as one just past the limit
_SPARSE_MARK = b"sdir"  # the extension with which git marks a sparse index


def uncommitted_tree(repository: Repository, head: str | None, *, staged: bool) -> str | None:
    """The id of the tree. None if it equals that of the commit `head`, or the clone is bare."""
    try:
        asked = ("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir")
        folders = repository.origin.git(*asked).split("\n")
    except GitError:
        if staged:
            raise FaultcastError(
                f"{repository.origin.path} has no index. Leave out --staged."
            ) from None
        return None
    top, git_dir = (Path(os.fsdecode(encode(folder))) for folder in folders)
    index = _copy_index(repository, git_dir)
    env = {"GIT_INDEX_FILE": str(index)}
    if head and index.exists() and _SPARSE_MARK in index.read_bytes():
        _expand_sparse_index(repository, top, head, env)
    if unmerged := run_git(repository.scratch, "ls-files", "-zu", env=env):
        path = printable(decode(unmerged.partition(b"\0")[0].partition(b"\t")[2]))
        raise FaultcastError(
            f"The index holds a conflict, in {path}. Resolve it and run `git add`, or name a "
            "commit with --head."
        )
    if not staged:
        try:
            _add_working_files(repository, top, env)
        except GitError as error:
            cause = str(error).splitlines()[-1].removeprefix("fatal: ")
            raise FaultcastError(
                f"git cannot tell what it would commit ({cause}). Check `git status`, or score "
                "with --staged or --head."
            ) from error
    if head and not run_git(repository.scratch, "diff-index", "--cached", head, "--", env=env):
        return None
    return repository.write("write-tree", "--missing-ok", env=env)


def _copy_index(repository: Repository, git_dir: Path) -> Path:
    """While `git commit -a` runs its hooks, the index to be committed is another file."""
    named = Path(os.environ.get("GIT_INDEX_FILE", "")).absolute()
    index = named if named.is_file() and named.parent.samefile(git_dir) else git_dir / "index"
    copy = repository.scratch / "index"
    if index.exists():
        shutil.copy2(index, copy)  # with its time, by which git tells what may be stale
    for shared in git_dir.glob("sharedindex.*"):
        shutil.copy2(shared, repository.scratch)
    return copy


def _expand_sparse_index(repository: Repository, top: Path, head: str, env: dict[str, str]) -> None:
    """A sparse index holds whole folders as trees. git needs those trees to list their files."""
    trees = [f"{head}^{{tree}}"]
    with suppress(GitError):  # git has this option from 2.35
        entries = repository.origin.git("-C", str(top), "ls-files", "-zs", "--sparse").split("\0")
        trees += [entry.split()[1] for entry in entries if entry.startswith("040000")]
    packing = ("pack-objects", "-q", "--revs", "--filter=blob:none", "--window=0", "--stdout")
    pack = run_git(repository.scratch, *packing, stdin="\n".join([*trees, ""]).encode())
    repository.write("index-pack", "--stdin", stdin=pack)
    repository.write("update-index", "--force-write-index", env=env)


def _add_working_files(repository: Repository, top: Path, env: dict[str, str]) -> None:
    env = env | working_environment(repository, top)
    there = ("-C", str(top), f"--git-dir={repository.scratch}", "--work-tree=.")
    found = run_git(repository.scratch, *there, "ls-files", "-zmo", "--exclude-standard", env=env)
    gone, small, large = [], [], []
    for path in dict.fromkeys(found.split(b"\0")[:-1]):
        if path.endswith(b"/"):  # another repository, which is no submodule
            continue
        if (size := _size(top, Path(os.fsdecode(path)))) is None:
            gone.append(path + b"\0")
        elif size <= _MAX_HASHED_BYTES:
            small.append(path + b"\0")
        else:
            large.append(path + b"\0")
    for paths, options in ((gone, ["--force-remove"]), (small, ["--add", "--remove", "--replace"])):
        if paths:
            update = ("update-index", *options, "-z", "--stdin")
            repository.write(*there, *update, stdin=b"".join(paths), env=env)
    if large:
        blob = repository.write("hash-object", "-w", "--stdin", stdin=bytes(MAX_FILE_BYTES + 1))
        entries = b"".join(b"100644 %b\t%b" % (blob.encode(), path) for path in large)
        repository.write("update-index", "-z", "--index-info", stdin=entries, env=env)


def _size(top: Path, path: Path) -> int | None:
    """None if git would find nothing to commit there, as when a file has become a folder."""
    if any((top / folder).is_symlink() for folder in path.parents[:-1]):
        return None
    try:
        status = (top / path).lstat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    is_file = stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)
    return status.st_size if is_file or (top / path / ".git").exists() else None
