"""Gathers a whole history in a scratch repository, whatever was or was not checked out."""

import base64
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from faultcast.mining.git.process import GitError, decode, encode, run_git
from faultcast.mining.git.repository import open_repository
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.retries import retrying

ATTEMPTS = 3
STALLED_SECONDS = 120
TAGS = "+refs/tags/*:refs/tags/*"
CERTIFICATE_VARIABLES = ("GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "GIT_SSL_CERT", "GIT_SSL_KEY")


class Remote(Struct, frozen=True):
    url: str
    user: str  # the name that the forge wants beside a token
    token: str | None = None

    def __repr__(self) -> str:
        """Leaves out the token."""
        return f"Remote({self.url!r}, {self.user!r})"

    def environment(self) -> dict[str, str]:
        """The token travels in the environment, so no file and no command line holds it."""
        settings = {
            "http.followRedirects": "false",  # git would send the header on to the new host
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(STALLED_SECONDS),
        }
        if self.token:
            login = base64.b64encode(f"{self.user}:{self.token}".encode()).decode()
            settings["http.extraHeader"] = f"Authorization: Basic {login}"
        variables = {name: os.environ[name] for name in CERTIFICATE_VARIABLES if name in os.environ}
        return variables | _as_variables(settings)


def object_format_of(commit: str) -> str:
    return "sha256" if len(commit) == 64 else "sha1"


class ScratchClone:
    """A bare repository, new or left by an earlier job. Nothing in it is ever checked out.

    From version 3, git picks other formats by default, and opens a bare repository only by name.
    """

    def __init__(
        self, folder: Path, remote: Remote, default_branch: str, object_format: str
    ) -> None:
        self.folder = folder.absolute()
        self.default_branch = default_branch
        self.is_new = not folder.exists()
        self.has_fetched = False
        self._remote = remote
        self._alternates = self.folder / "objects/info/alternates"
        if self.is_new:
            folder.mkdir(parents=True)
            options = ("--bare", "--template=", f"--object-format={object_format}")
            self._git("init", *options, env={"GIT_DEFAULT_REF_FORMAT": "files"})
        self._git("symbolic-ref", "HEAD", f"refs/heads/{default_branch}")

    def borrow(self, checkout: Path, any_of: Sequence[str]) -> bool:
        """Share the objects and refs of `checkout`, if it is whole and has one of these commits."""
        try:
            with open_repository(checkout) as repository:
                objects = repository.git_dir / "objects"
                related = any(map(repository.origin.find, any_of))
                listing = repository.origin.git("for-each-ref", "--format=%(refname) %(objectname)")
        except FaultcastError:  # no checkout, or a shallow one
            return False
        if not related or any(objects.glob("pack/*.promisor")):
            return False
        self._alternates.write_bytes(os.fsencode(objects.as_posix()))
        # Remote branches sort after local ones, so they win.
        refs = dict(
            line.replace("refs/remotes/origin/", "refs/heads/", 1).split(" ")
            for line in listing.split("\n")
            if line.startswith(("refs/heads/", "refs/remotes/origin/", "refs/tags/"))
        )
        refs.pop("refs/heads/HEAD", None)
        self._drop_refs(but=refs)
        updates = "".join(f"update {name} {target}\n" for name, target in refs.items())
        self._git("update-ref", "--stdin", stdin=encode(updates))
        return True

    def remote_branches(self, *, retry: bool) -> set[str]:
        listing = self._ask_remote("ls-remote", "--heads", "--", self._remote.url, retry=retry)
        return {line.partition("\trefs/heads/")[2] for line in listing.split("\n") if line}

    def fetch(self, branches: Collection[str], commits: Sequence[str], *, retry: bool) -> None:
        """Have just these branches as they are now, the commits and every tag, with all history."""
        heads = [f"refs/heads/{name}" for name in branches]
        self._drop_refs(but=heads, under=("refs/heads", "refs/wanted"))
        self._fetch([*(f"+{ref}:{ref}" for ref in heads), *map(_wanted, commits), TAGS], retry)
        self.has_fetched = True

    def fetch_commit(self, commit: str) -> None:
        self._fetch([_wanted(commit)], retry=False)

    def stand_alone(self) -> None:
        """Copy what was borrowed, so that the folder can outlive the checkout."""
        if self._alternates.exists():
            self._git("repack", "-a", "-d", "--quiet", "--no-write-bitmap-index")
            self._alternates.unlink()
        self._git("gc", "--auto", "--quiet", env=_as_variables({"gc.autoDetach": "false"}))

    def find(self, revision: str) -> str | None:
        """The commit's id, or None if it is not here."""
        try:
            return self._git("rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
        except GitError:
            return None

    def has_file(self, commit: str, path: str) -> bool:
        return bool(self._git("ls-tree", commit, "--", path))

    def export(self, commit: str, folder: str, out: Path) -> None:
        """Write the files under `folder` to `out`, byte for byte. A link becomes a plain file."""
        for entry in self._git("ls-tree", "-r", "-z", f"{commit}:{folder}").split(b"\0")[:-1]:
            details, name = os.fsdecode(entry).split("\t", 1)
            _mode, kind, blob = details.split()
            if kind == "blob" and ".." not in name.split("/"):
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                (out / name).write_bytes(self._git("cat-file", "blob", blob))

    def _drop_refs(self, but: Collection[str], under: Sequence[str] = ()) -> None:
        names = decode(self._git("for-each-ref", "--format=%(refname)", *under)).split("\n")
        if deletions := "".join(f"delete {name}\n" for name in names if name and name not in but):
            self._git("update-ref", "--stdin", stdin=encode(deletions))

    def _fetch(self, refspecs: Sequence[str], retry: bool) -> None:
        options = ("--quiet", "--no-auto-gc", "--no-tags", "--prune")
        self._ask_remote("fetch", *options, "--", self._remote.url, *refspecs, retry=retry)

    def _ask_remote(self, *arguments: str, retry: bool) -> str:
        return retrying(
            lambda: decode(self._git(*arguments, env=self._remote.environment())),
            ATTEMPTS if retry else 1,
            lambda error, failures: failures + 1 if isinstance(error, GitError) else None,
            "{}.".format,
        )

    def _git(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        own = {"GIT_DIR": str(self.folder), "GIT_LITERAL_PATHSPECS": "1"}
        return run_git(self.folder, *arguments, stdin=stdin, env=own | dict(env or {}))


def _wanted(commit: str) -> str:
    return f"+{commit}:refs/wanted/{commit}"


def _as_variables(settings: Mapping[str, str]) -> dict[str, str]:
    variables = {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables
