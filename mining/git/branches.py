"""Finds the default branch, and the branch where the work lands, whatever their names."""

import os
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from faultcast.mining.git.process import encode
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.times import YEAR

USUAL_NAMES = ("main", "master", "trunk")
WORK_NAMES = ("develop", "development", "dev", "next")
_COMPARED_COMMITS = 300
_UNRELEASED_WORK = 20  # commits that mark a shared branch, where none was ever merged from it
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"


class Branches:
    """Finds the *tips* of branches: a branch's latest commit in this clone and on the remote."""

    def __init__(self, listing: str) -> None:
        """Each line of `listing` holds a branch's ref, its commit and any symbolic target."""
        refs = [line.split(" ") for line in listing.splitlines()]
        self._commits = {ref: commit for ref, commit, _ in refs}
        remotes = {ref.split("/")[2] for ref in self._commits if ref.startswith(_REMOTE)}
        self._remote = f"{_REMOTE}{'origin' if 'origin' in remotes else min(remotes, default='')}/"
        self._announced = [
            target.removeprefix(self._remote)
            for ref, _, target in refs
            if ref == f"{self._remote}HEAD"
        ]

    def tips(self, name: str) -> tuple[str, str] | None:
        refs = (_LOCAL + name, self._remote + name)
        found = [self._commits[ref] for ref in refs if ref in self._commits]
        return (found[0], found[-1]) if found else None

    def default_tips(self, git_dir: Path, bare_head: str | None) -> tuple[str, str]:
        first = (ref.removeprefix(_LOCAL) for ref in self._commits if _began_here(git_dir, ref))
        for name in chain([bare_head] if bare_head else [], self._announced, USUAL_NAMES, first):
            if tips := self.tips(name):
                return tips
        if len(commits := set(self._commits.values())) == 1:
            [tip] = commits
            return tip, tip
        raise FaultcastError(
            "Cannot tell which branch is the default one. Name it (--base to score, otherwise "
            "--until), or run `git remote set-head origin --auto`."
        )

    def work_tips(self, default: tuple[str, str], git: Callable[..., str]) -> tuple[str, str]:
        """The tips of `develop` if it has lately been busier, and else of the default branch."""

        def dates(*revisions: str) -> dict[str, int]:
            options = ("--first-parent", "--timestamp", f"-{_COMPARED_COMMITS}")
            listed = map(str.split, git("rev-list", *options, *revisions).splitlines())
            return {commit: int(date) for date, commit in listed}

        for name in WORK_NAMES:
            if (tips := self.tips(name)) and tips[1] != default[1]:
                work, main = dates(tips[1]), dates(default[1])
                since = max(work[tips[1]], main[default[1]]) - YEAR
                on_work, on_main = (
                    sum(date >= since for commit, date in one.items() if commit not in two)
                    for one, two in ((work, main), (main, work))
                )
                # Someone's own branch may have such a name, but nothing is released from that.
                is_released = len(work.keys() - main.keys()) > len(dates(tips[1], f"^{default[1]}"))
                if on_work > on_main and (is_released or on_work >= _UNRELEASED_WORK):
                    return tips
        return default


def _began_here(git_dir: Path, ref: str) -> bool:
    """Whether the repository was created or cloned on this branch."""
    log = git_dir / "logs" / os.fsdecode(encode(ref))
    if not (ref.startswith(_LOCAL) and log.is_file()):
        return False
    with log.open("rb") as entries:
        return entries.readline().partition(b"\t")[2].startswith((b"commit (initial)", b"clone:"))
