"""Read-only access to a user's repository.

Names are resolved in the repository itself. Objects are read through a scratch bare repository
that borrows them, so the user's settings and attributes change no result, no program named in
them runs, and nothing is written there.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from mining.errors import FaultcastError
from mining.git.blobs import BlobReader
from mining.git.process import GitError, run_git

DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk")


@dataclass(frozen=True)
class Origin:
    """The user's repository, for looking up names."""

    path: Path
    trust: Path  # a git config file that lets us read another user's repository

    def git(self, *arguments: str) -> str:
        printed = run_git(self.path, *arguments, env={"GIT_CONFIG_GLOBAL": str(self.trust)})
        return os.fsdecode(printed).removesuffix("\n")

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
    scratch: Path
    blobs: BlobReader

    def git(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(run_git(self.scratch, *arguments, stdin=stdin)).removesuffix("\n")

    def resolve(self, revision: str) -> str:
        if commit := self.origin.find(revision):
            return commit
        if not self.origin.git("for-each-ref", "--count=1"):
            raise FaultcastError(f"{self.origin.path} has no commits. Commit some Java code first.")
        raise FaultcastError(
            f"{revision!r} names no commit in {self.origin.path}. Check the name, or fetch it."
        )

    def default_branch(self) -> str:
        """The commit at the tip of the default branch."""
        if self.origin.git("rev-parse", "--is-bare-repository") == "true":
            return self.resolve("HEAD")
        for name in DEFAULT_BRANCHES:
            if commit := self.origin.find(name):
                return commit
        branches = self.origin.git("for-each-ref", "--format=%(objectname)", "refs/heads").split()
        if len(set(branches)) > 1:
            raise FaultcastError(
                "Cannot tell which branch is the default one. Name it with --base, or run "
                "`git remote set-head origin --auto`."
            )
        return branches[0] if branches else self.resolve("HEAD")

    def merge_base(self, one: str, other: str) -> str | None:
        try:
            return self.git("merge-base", one, other)
        except GitError:
            return None

    def has(self, commit: str) -> bool:
        return not self.git("cat-file", "--batch-check", stdin=commit.encode()).endswith("missing")

    def read_file(self, commit: str, path: str) -> bytes | None:
        """The file's content at `commit`, or None where there is no such file."""
        entry = self.git("ls-tree", commit, "--", path).split()
        return self.blobs.read(entry[2]) if entry and entry[1] == "blob" else None


@contextmanager
def open_repository(path: Path) -> Iterator[Repository]:
    with tempfile.TemporaryDirectory(prefix="faultcast-") as folder:
        scratch = Path(folder)
        origin = Origin(path, scratch / "trust")
        origin.trust.write_text("[safe]\n\tdirectory = *\n")
        git_dir = _locate(origin)
        _borrow_objects(scratch, git_dir)
        with closing(BlobReader(scratch)) as blobs:
            yield Repository(origin, git_dir, scratch, blobs)


def _locate(origin: Origin) -> Path:
    questions = ("--is-shallow-repository", "--show-object-format", "--git-common-dir")
    try:
        answers = origin.git("rev-parse", "--path-format=absolute", *questions)
    except GitError as error:
        raise FaultcastError(
            f"{origin.path} is not a git repository. Name the folder of a clone."
        ) from error
    shallow, object_format, git_dir = answers.split("\n", 2)
    if shallow == "true":
        raise FaultcastError(
            f"{origin.path} is a shallow clone, and Faultcast needs the history. "
            "Run `git fetch --unshallow` there."
        )
    if object_format != "sha1":
        raise FaultcastError(
            f"{origin.path} has SHA-256 object ids, which PyDriller cannot read. Make a SHA-1 copy "
            "with `git fast-export --all | git -C NEW fast-import` and use that."
        )
    return Path(git_dir)


def _borrow_objects(scratch: Path, git_dir: Path) -> None:
    run_git(scratch, "init", "--quiet", "--bare", "--template=", "--initial-branch=main")
    (scratch / "objects/info/alternates").write_bytes(os.fsencode(git_dir / "objects") + b"\n")
