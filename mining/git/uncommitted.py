"""Turns the index or the working tree into a tree of the scratch repository.

The work is done on a copy of the index, under none of the user's settings but the few below. So
no filter, hook or monitor runs, and nothing is written to the user's repository.
"""

import os
import shutil
from pathlib import Path

from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.git.process import GitError, decode, encode, run_git
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.errors import FaultcastError

_SETTINGS = r"^core\.(autocrlf|eol|excludesfile|filemode|ignorecase|symlinks|precomposeunicode)$"
_MAX_HASHED_BYTES = 8 * MAX_FILE_BYTES  # a larger new file stands in as one just past the limit


def uncommitted_tree(repository: Repository, head: str | None, *, staged: bool) -> str | None:
    """None if it is that of the commit `head`, or if there is no working tree."""
    try:
        asked = ("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir")
        top, git_dir = (
            Path(os.fsdecode(encode(it))) for it in repository.origin.git(*asked).split("\n")
        )
    except GitError:
        if staged:
            raise FaultcastError(
                f"{repository.origin.path} has no index. Leave out --staged."
            ) from None
        return None
    env = {"GIT_INDEX_FILE": str(_copy_index(repository, git_dir))}
    if not staged:
        _add_working_files(repository, top, env)
    if head and not run_git(repository.scratch, "diff-index", "--cached", head, "--", env=env):
        return None
    try:
        return repository.write("write-tree", "--missing-ok", env=env)
    except GitError as error:
        raise FaultcastError(
            "The index holds a conflict. Resolve it, or name a commit with --head."
        ) from error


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


def _add_working_files(repository: Repository, top: Path, env: dict[str, str]) -> None:
    if (excluded := repository.git_dir / "info/exclude").is_file():
        (repository.scratch / "info").mkdir(exist_ok=True)
        shutil.copyfile(excluded, repository.scratch / "info/exclude")
    own = {name: os.environ.get(name) for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")}
    listed = run_git(top, "config", "-z", "--get-regexp", _SETTINGS, env=own, ok=1)
    settings = (entry.replace("\n", "=", 1) for entry in decode(listed).split("\0")[:-1])
    options = [part for setting in settings for part in ("-c", setting)]
    options += [
        "-c",
        "core.bare=false",
        "-C",
        str(top),
        f"--git-dir={repository.scratch}",
        "--work-tree=.",
    ]
    found = run_git(repository.scratch, *options, "ls-files", "-zmo", "--exclude-standard", env=env)
    paths = [path for path in dict.fromkeys(found.split(b"\0")[:-1]) if not path.endswith(b"/")]
    large = [path for path in paths if _size(top / os.fsdecode(path)) > _MAX_HASHED_BYTES]
    if small := [path for path in paths if path not in large]:
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        repository.write(*options, *update, stdin=b"\0".join([*small, b""]), env=env)
    if large:
        blob = repository.write("hash-object", "-w", "--stdin", stdin=bytes(MAX_FILE_BYTES + 1))
        entries = b"".join(b"100644 %b\t%b\0" % (blob.encode(), path) for path in large)
        repository.write("update-index", "-z", "--index-info", stdin=entries, env=env)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
