"""Finds the default branch, whatever its name."""

import os
from pathlib import Path

from faultcast.mining.git.process import decode, encode
from faultcast.mining.support.errors import FaultcastError

USUAL_NAMES = ("main", "master", "trunk")
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"


def default_tips(listing: str, git_dir: Path, is_bare: bool) -> tuple[str, str]:
    """The branch's commit here and on the remote; where one is lacking, the other stands in.

    Each line of `listing` holds a branch's ref, its commit and, if it is symbolic, its target.
    """
    refs = [line.split(" ") for line in listing.split("\n")]
    commits = {ref: commit for ref, commit, _ in refs}
    remotes = {ref.split("/")[2] for ref in commits if ref.startswith(_REMOTE)}
    remote = f"{_REMOTE}{'origin' if 'origin' in remotes else min(remotes, default='')}/"
    announced = [target.removeprefix(remote) for ref, _, target in refs if ref == f"{remote}HEAD"]
    first = [ref.removeprefix(_LOCAL) for ref in commits if _began_here(git_dir, ref)]
    head = [_head_branch(git_dir)] if is_bare else []
    for name in (*head, *announced, *USUAL_NAMES, *first):
        if tips := [commits[ref] for ref in (_LOCAL + name, remote + name) if ref in commits]:
            return tips[0], tips[-1]
    if len(only := set(commits.values())) == 1:
        return (tip := only.pop()), tip
    raise FaultcastError(
        "Cannot tell which branch is the default one. Name it (--base to score, otherwise "
        "--until), or run `git remote set-head origin --auto`."
    )


def _head_branch(git_dir: Path) -> str:
    return decode((git_dir / "HEAD").read_bytes()).strip().removeprefix(f"ref: {_LOCAL}")


def _began_here(git_dir: Path, ref: str) -> bool:
    """Whether the repository was created or cloned on this branch."""
    log = git_dir / "logs" / os.fsdecode(encode(ref))
    if not (ref.startswith(_LOCAL) and log.is_file()):
        return False
    with log.open("rb") as entries:
        return entries.readline().partition(b"\t")[2].startswith((b"commit (initial)", b"clone:"))
