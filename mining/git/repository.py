"""Read-only access to a user's repository.

Names are resolved in the repository itself. Objects are read through a scratch bare repository
that borrows them, so the user's settings and attributes change no result, no program named in
them runs, and nothing is written there.
"""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from faultcast.mining.git.blobs import MAX_FILE_BYTES, BlobReader
from faultcast.mining.git.branches import default_tips
from faultcast.mining.git.process import GitError, decode, encode, run_git
from faultcast.mining.support.errors import FaultcastError


@dataclass(frozen=True)
class Origin:
    """The user's repository, for looking up names."""

    path: Path
    trust: Path  # a git config file that lets us read another user's repository

    def git(self, *arguments: str) -> str:
        env = {
            "GIT_CONFIG_GLOBAL": str(self.trust),
            "GIT_CONFIG_PARAMETERS": "'core.fsmonitor='",
            "GIT_ALLOW_PROTOCOL": "",  # before 2.45, git may not know GIT_NO_LAZY_FETCH
        }
        return decode(run_git(self.path, *arguments, env=env)).removesuffix("\n")

    def remote_url(self) -> str:
        return self.git("config", "--default=", "--get", "remote.origin.url")

    def find(self, revision: str) -> str | None:
        try:
            # Two steps, because a suffix would change the meaning of names such as ":/text".
            named = self.git("rev-parse", "--verify", "--end-of-options", revision)
            return self.git("rev-parse", "--verify", f"{named}^{{commit}}")
        except GitError:
            return None


@dataclass(frozen=True)
class Repository:
    origin: Origin
    git_dir: Path
    object_format: str
    scratch: Path
    blobs: BlobReader

    def git(self, *arguments: str, stdin: bytes = b"") -> str:
        return decode(run_git(self.scratch, *arguments, stdin=stdin)).removesuffix("\n")

    def resolve(self, revision: str) -> str:
        if commit := self.origin.find(revision):
            return commit
        if not self.origin.git("for-each-ref", "--count=1"):
            raise FaultcastError(f"{self.origin.path} has no commits. Commit some code first.")
        raise FaultcastError(
            f"{revision!r} names no commit in {self.origin.path}. Check the name, or fetch it."
        )

    def default_branch(self) -> str:
        """The default branch's tip: the local one, unless it lacks commits of the remote one."""
        local, remote = self._default_tips()
        return local if local != remote and self.merge_base(local, remote) == remote else remote

    def default_base(self) -> str:
        """The default branch as the remote has it, so that unpushed commits count as a change."""
        return self._default_tips()[1]

    def _default_tips(self) -> tuple[str, str]:
        fields = "--format=%(refname) %(objectname) %(symref)"
        listing = self.origin.git("for-each-ref", fields, "refs/heads", "refs/remotes")
        if not listing:
            return (head := self.resolve("HEAD")), head
        # Asked in the shared folder, so that a bare clone's linked worktree counts as bare.
        shared = replace(self.origin, path=self.git_dir)
        is_bare = shared.git("rev-parse", "--is-bare-repository") == "true"
        return default_tips(listing, self.git_dir, is_bare)

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            return self.git("merge-base", one, other)
        except GitError:
            return None

    def latest_changes(self, head: str, count: int, globs: Sequence[str]) -> list[str]:
        return self.git("rev-list", "--first-parent", f"-{count}", head, "--", *globs).split()

    def first_parent_line(self, head: str) -> list[str]:
        """Oldest first."""
        return self.git("rev-list", "--first-parent", "--reverse", head).split()

    def ancestors(self, head: str) -> set[str]:
        return set(self.git("rev-list", head).split())

    def has(self, object_id: str) -> bool:
        return self.blobs.size(object_id) is not None

    def read_files(self, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
        """The content at `commit` of those of the paths that are files there."""
        found = {}
        for entry in self.git("ls-tree", "-z", commit, "--", *paths).split("\0")[:-1]:
            details, path = entry.split("\t", 1)
            _, kind, blob = details.split()
            if kind == "blob":
                if (self.blobs.size(blob) or 0) > MAX_FILE_BYTES:
                    raise FaultcastError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB. Shorten it.")
                found[path] = self.blobs.read(blob)
        return found

    def read_file(self, commit: str, path: str) -> bytes | None:
        return self.read_files(commit, [path]).get(path)


@contextmanager
def open_repository(path: Path) -> Iterator[Repository]:
    with tempfile.TemporaryDirectory(prefix="faultcast-") as folder:
        scratch = Path(folder)
        origin = Origin(path, scratch / "trust")
        origin.trust.write_text("[safe]\n\tdirectory = *\n")
        git_dir, object_format = _locate(origin)
        _borrow_objects(scratch, git_dir, object_format)
        with closing(BlobReader(scratch)) as blobs:
            yield Repository(origin, git_dir, object_format, scratch, blobs)


def _locate(origin: Origin) -> tuple[Path, str]:
    questions = ("--is-shallow-repository", "--show-object-format", "--git-common-dir")
    try:
        answers = origin.git("rev-parse", "--path-format=absolute", *questions)
    except GitError as error:
        cause = str(error).partition("failed: ")[2].removeprefix("fatal: ").splitlines()
        if re.search("not a git repository|cannot change to", str(error)):
            problem = "is not a git repository. Name the folder of a clone"
        else:
            problem = f"cannot be read by git ({' '.join(cause)}). Repair it, or clone again"
        raise FaultcastError(f"{origin.path} {problem}.") from error
    shallow, object_format, git_dir = answers.split("\n", 2)
    if shallow == "true":
        raise FaultcastError(
            f"{origin.path} is a shallow clone, and Faultcast needs the history. "
            "Run `git fetch --unshallow` there."
        )
    return Path(os.fsdecode(encode(git_dir))), object_format


def _borrow_objects(scratch: Path, git_dir: Path, object_format: str) -> None:
    options = ("--template=", "--initial-branch=main", f"--object-format={object_format}")
    run_git(scratch, "init", "--quiet", "--bare", *options)
    (scratch / "objects/info/alternates").write_bytes(os.fsencode(git_dir / "objects") + b"\n")
