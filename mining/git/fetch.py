"""Gathers a whole history in a scratch repository, whatever was or was not checked out."""

import base64
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from faultcast.mining.git.process import GitError, encode, run_git
from faultcast.mining.git.repository import open_repository
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.retries import retrying

ATTEMPTS = 3
STALLED_SECONDS = 120
TAGS = "+refs/tags/*:refs/tags/*"
CERTIFICATE_VARIABLES = ("GIT_SSL_CAINFO", "GIT_SSL_CAPATH")


@dataclass(frozen=True)
class Remote:
    url: str
    user: str  # the name that the forge wants beside a token
    token: str | None = field(default=None, repr=False)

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
        variables["GIT_CONFIG_COUNT"] = str(len(settings))
        for number, (key, value) in enumerate(settings.items()):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return variables


class ScratchClone:
    """A new bare repository. Nothing in it is ever checked out."""

    def __init__(self, folder: Path, remote: Remote, default_branch: str) -> None:
        self.folder = folder
        self._remote = remote
        folder.mkdir(parents=True)
        self._git("init", "--bare", "--template=", f"--initial-branch={default_branch}")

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
        (self.folder / "objects/info/alternates").write_bytes(os.fsencode(objects))
        # Remote branches sort after local ones, so they win.
        refs = dict(
            line.replace("refs/remotes/origin/", "refs/heads/", 1).split(" ")
            for line in listing.split("\n")
            if line.startswith(("refs/heads/", "refs/remotes/origin/", "refs/tags/"))
        )
        refs.pop("refs/heads/HEAD", None)
        updates = "".join(f"update {name} {target}\n" for name, target in refs.items())
        run_git(self.folder, "update-ref", "--stdin", stdin=encode(updates))
        return True

    def fetch(self, branches: Sequence[str], commits: Sequence[str], *, retry: bool) -> None:
        """Fetch the branches as they are now, the commits and every tag, with all their history."""
        refspecs = [f"+refs/heads/{name}:refs/heads/{name}" for name in dict.fromkeys(branches)]
        refspecs += [f"+{commit}:refs/wanted/{commit}" for commit in commits]
        command = ("fetch", "--quiet", "--no-auto-gc", "--", self._remote.url, *refspecs, TAGS)
        retrying(
            lambda: run_git(self.folder, *command, env=self._remote.environment()),
            ATTEMPTS if retry else 1,
            lambda error, failures: failures + 1 if isinstance(error, GitError) else None,
            "{}.".format,
        )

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

    def _git(self, *arguments: str) -> bytes:
        return run_git(self.folder, *arguments, env={"GIT_LITERAL_PATHSPECS": "1"})
