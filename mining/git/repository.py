"""Read-only access to a user's repository.

Names are resolved in the repository itself. Objects are read through a scratch bare repository
that borrows them, so the user's settings and attributes change no result, no program named in
them runs, and nothing is written there.
"""

import os
import re
import tempfile
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from faultcast.mining.git.blobs import MAX_FILE_BYTES, BlobReader
from faultcast.mining.git.branches import Branches
from faultcast.mining.git.process import GitError, decode, encode, run_git
from faultcast.mining.support.errors import FaultcastError

_OWN_OBJECTS = "own-objects"
_KEPT_TREES = 3


class Origin(Struct, frozen=True):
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

    def may_lack_small_files(self) -> bool:
        """Whether this is a partial clone that leaves out files below the size limit."""
        settings = self.git("config", "--list")
        for kind in re.findall(r"^remote\..*\.partialclonefilter=(.*)", settings, re.MULTILINE):
            limit = re.fullmatch(r"blob:limit=(\d+)([kmg]?)", kind.lower())
            if not limit or int(limit[1]) * 1024 ** " kmg".index(limit[2]) < MAX_FILE_BYTES:
                return True
        return False

    def find(self, revision: str) -> str | None:
        try:
            if ":" in revision:  # a suffix would change the meaning of a name such as ":/text"
                revision = self.git("rev-parse", "--verify", "--end-of-options", revision)
            return self.git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except GitError:
            return None


class Repository(Struct, frozen=True, eq=False, dict=True):
    origin: Origin
    git_dir: Path
    object_format: str
    scratch: Path
    blobs: BlobReader
    _trees: dict[str, dict[str, str]] = field(default_factory=dict)  # the latest

    def git(self, *arguments: str, stdin: bytes = b"") -> str:
        return decode(run_git(self.scratch, *arguments, stdin=stdin)).removesuffix("\n")

    @property
    def is_partial(self) -> bool:
        return any(self.git_dir.glob("objects/pack/*.promisor"))

    def resolve(self, revision: str) -> str:
        if commit := self.origin.find(revision):
            return commit
        if not self.origin.git("for-each-ref", "--count=1"):
            raise FaultcastError(f"{self.origin.path} has no commits. Commit some code first.")
        raise FaultcastError(
            f"{revision!r} names no commit in this repository. Check the name, or fetch it."
        )

    def default_branch(self) -> str:
        """The default branch's tip: the local one, unless it lacks commits of the remote one."""
        return self._furthest(*self._default_tips)

    def work_branch(self, name: str | None = None) -> str:
        """Likewise for the branch where pull requests land, or the one of this name."""
        return self._furthest(*self._work_tips(name))

    @property
    def default_base_tip(self) -> str:
        """The default branch as the remote has it, whose settings may name the work branch."""
        return self._default_tips[1]

    def default_base(self, head: str, name: str | None = None) -> str:
        """The work branch as the remote has it, so that unpushed commits count as a change.

        A hotfix that starts from the default branch is held against that.
        """
        tips = dict.fromkeys([self._work_tips(name)[1], self._default_tips[1]])
        if len(tips) == 1:
            return next(iter(tips))
        return min(tips, key=lambda tip: int(self.git("rev-list", "--count", head, f"^{tip}")))

    def _furthest(self, local: str, remote: str) -> str:
        return local if local != remote and self.merge_bases(local, remote) == [remote] else remote

    def _work_tips(self, name: str | None) -> tuple[str, str]:
        if name is None:
            return self._branches.work_tips(self._default_tips, self.git)
        if tips := self._branches.tips(name):
            return tips
        raise FaultcastError(
            f"The setting `branch` names {name!r}, which this clone lacks. Correct it, or fetch it."
        )

    @cached_property
    def _listing(self) -> str:
        fields = "--format=%(refname) %(objectname) %(symref)"
        return self.origin.git("for-each-ref", fields, "refs/heads", "refs/remotes")

    @property
    def _branches(self) -> Branches:
        return Branches(self._listing)

    @cached_property
    def _default_tips(self) -> tuple[str, str]:
        if not self._listing:
            head = self.resolve("HEAD")
            return head, head
        # Asked in the shared folder, so that a bare clone's linked worktree counts as bare.
        shared = replace(self.origin, path=self.git_dir)
        guess = self.git_dir.name != ".git"
        is_bare = shared.git("config", "--bool", f"--default={guess}", "core.bare") == "true"
        bare_head = shared.git("branch", "--show-current") if is_bare else None
        return self._branches.default_tips(self.git_dir, bare_head)

    def merge_bases(self, one: str, other: str) -> list[str]:
        """The best common ancestors: none for unrelated commits, several after a criss-cross."""
        return decode(run_git(self.scratch, "merge-base", "--all", one, other, ok=1)).split()

    def joined(self, commits: Sequence[str]) -> str:
        """A commit, in the scratch repository alone, that merges these, conflicts and all."""
        merged, *others = commits
        for other in others:
            merging = ("merge-tree", "--write-tree", "--allow-unrelated-histories", merged, other)
            with suppress(GitError):  # git can do this from 2.38
                tree = decode(run_git(self.scratch, *merging, ok=1)).split()[0]
                merged = self.commit_tree(tree, [merged, other])
        return merged

    def commit_tree(self, tree: str, parents: Sequence[str], date: int = 0) -> str:
        """Written to the scratch repository alone."""
        contact = f"Faultcast <> {date} +0000"
        lines = [f"tree {tree}", *(f"parent {parent}" for parent in parents)]
        text = "\n".join([*lines, f"author {contact}", f"committer {contact}", "\n"])
        return self.write("hash-object", "-t", "commit", "-w", "--stdin", stdin=text.encode())

    def write(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> str:
        """Run git with no sight of the user's objects, whose files it would touch if it had."""
        own = {"GIT_OBJECT_DIRECTORY": str(self.scratch / _OWN_OBJECTS), **(env or {})}
        return decode(run_git(self.scratch, *arguments, stdin=stdin, env=own)).removesuffix("\n")

    def descendants(self, commit: str, head: str) -> list[str]:
        """The commits up to `head` that descend from `commit`; none if it is unknown."""
        try:
            return self.git("rev-list", "--ancestry-path", f"{commit}..{head}").split()
        except GitError:
            return []

    def latest_changes(self, head: str, count: int, globs: Sequence[str]) -> list[str]:
        return self.git("rev-list", "--first-parent", f"-{count}", head, "--", *globs).split()

    def first_parent_line(self, head: str) -> list[str]:
        """Oldest first."""
        return self.git("rev-list", "--first-parent", "--reverse", head).split()

    def nearest_first_parent(self, head: str, known: Container[str]) -> tuple[str, int] | None:
        """The latest of `known` on the first-parent line, and how far back it lies."""
        if head in known:
            return head, 0
        for limit in (["-200"], []):  # it is usually near
            line = self.git("rev-list", "--first-parent", *limit, head).split()
            for distance, commit in enumerate(line):
                if commit in known:
                    return commit, distance
        return None

    def ancestors(self, head: str) -> set[str]:
        return set(self.git("rev-list", head).split())

    def has(self, object_id: str) -> bool:
        return self.blobs.size(object_id) is not None

    def read_files(self, commit: str, paths: Sequence[str]) -> dict[str, bytes]:
        """The content at `commit` of those of the paths that are files there."""
        blobs = {path: blob for path in paths if (blob := self.blobs.find(commit, path))}
        for path, blob in blobs.items():
            if (self.blobs.size(blob) or 0) > MAX_FILE_BYTES:
                raise FaultcastError(f"{path} is over {MAX_FILE_BYTES >> 20} MiB. Shorten it.")
        return {path: self.blobs.read(blob) for path, blob in blobs.items()}

    def files_at(self, commit: str) -> Mapping[str, str]:
        """Each path with the id of its content, in order. Links and submodules are left out."""
        trees = self._trees
        if commit not in trees:
            # Comparing with a tree that is known is much quicker than listing one.
            known = next(reversed(trees), None)
            trees[commit] = self._files_after(known, commit) if known else self._list(commit)
            if len(trees) > _KEPT_TREES:
                del trees[next(iter(trees))]
        return trees[commit]

    def differing_files(self, old: str, new: str) -> Iterator[tuple[str, str | None, str | None]]:
        """Each path with the ids of its contents in two commits. None stands for no plain file."""
        fields = self.git("diff-tree", "-r", "-z", old, new).split("\0")
        for header, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, mode, old_blob, blob, _ = header[1:].split()
            was_file, is_file = old_mode.startswith("100"), mode.startswith("100")
            yield path, old_blob if was_file else None, blob if is_file else None

    def _list(self, commit: str) -> dict[str, str]:
        entries = self.git("ls-tree", "-rz", commit).split("\0")
        files = (entry.partition("\t") for entry in entries if entry.startswith("100"))
        return dict(sorted((path, header.rpartition(" ")[2]) for header, _, path in files))

    def _files_after(self, known: str, commit: str) -> dict[str, str]:
        """The files of `commit`, from those of a known commit and what differs between them."""
        files = dict(self._trees[known])
        is_in_order = True
        for path, _, blob in self.differing_files(known, commit):
            if blob:
                is_in_order &= path in files
                files[path] = blob
            else:
                files.pop(path, None)
        return files if is_in_order else dict(sorted(files.items()))

    def read_file(self, commit: str, path: str) -> bytes | None:
        return self.read_files(commit, [path]).get(path)


@contextmanager
def open_repository(path: Path, *, needs_history: bool = True) -> Iterator[Repository]:
    with tempfile.TemporaryDirectory(prefix="faultcast-") as folder:
        scratch = Path(folder)
        origin = Origin(path, scratch / "trust")
        origin.trust.write_text("[safe]\n\tdirectory = *\n")
        git_dir, object_format = _locate(origin, needs_history)
        _borrow_objects(scratch, git_dir, object_format)
        with closing(BlobReader(scratch, origin.may_lack_small_files)) as blobs:
            repository = Repository(origin, git_dir, object_format, scratch, blobs)
            try:
                yield repository
            except GitError as error:
                if not repository.is_partial:
                    raise
                raise FaultcastError(
                    f"{path} is a partial clone, and lacks part of the history that Faultcast "
                    "needs. Clone it again without --filter."
                ) from error


def _locate(origin: Origin, needs_history: bool) -> tuple[Path, str]:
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
    if shallow == "true" and needs_history:
        raise FaultcastError(
            f"{origin.path} is a shallow clone, and Faultcast needs the history. "
            "Run `git fetch --unshallow` there."
        )
    return Path(os.fsdecode(encode(git_dir))), object_format


def _borrow_objects(scratch: Path, git_dir: Path, object_format: str) -> None:
    """The least that git takes for a repository, which is quicker to write than `git init`."""
    stores = git_dir / "objects", scratch / _OWN_OBJECTS
    stores[1].mkdir()
    (scratch / "refs").mkdir()
    (scratch / "objects/info").mkdir(parents=True)
    (scratch / "HEAD").write_bytes(b"ref: refs/heads/main\n")
    (scratch / "config").write_text(
        "[core]\nbare = true\ncompression = 0\nrepositoryformatversion = 1\n"
        f"[extensions]\nobjectformat = {object_format}\n"
    )
    (scratch / "objects/info/alternates").write_bytes(
        b"".join(os.fsencode(store) + b"\n" for store in stores)
    )
