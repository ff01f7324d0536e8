"""Finds the earlier change or release that a fix names."""

import re
from functools import cached_property

from msgspec import Struct

from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository

# The ways in which forges and maintainers write a pull request's number into its commit.
_NAMING_PULL = {
    "#": r"\(#{0}\)$|^Merge(d)? (pull request|PR) #?{0}[ :]|^(Closes|PR-URL):? .*(#|pull/){0}\.?$",
    "!": r"\(!{0}\)$|^See merge request .*!{0}$",
}


class NamedChanges(Struct, dict=True):
    repository: Repository
    commits: list[str]  # of the history so far; the list grows as the history is read

    def change_named(self, name: str, fix: Change) -> int | None:
        """The number of the change that a commit id, "#12", "!12" or "SHOP-12" stands for."""
        before = fix.parent or fix.commit
        if name[0] in _NAMING_PULL:
            pattern = f"--grep={_NAMING_PULL[name[0]].format(name[1:])}"
            name = self.repository.git("rev-list", "-1", "-E", pattern, before)
        elif "-" in name:
            name = self._only_commit_for(name, before)
        if not name:
            return None
        newest_first = reversed(range(len(self.commits)))
        found = next((at for at in newest_first if self.commits[at].startswith(name)), None)
        if found is None and (later := set(self.repository.descendants(name, before))):
            # The commit lies inside a merged pull request: the first change that descends from it.
            return next((at for at, commit in enumerate(self.commits) if commit in later), None)
        return found

    def release_date(self, number: str, fix: Change) -> int | None:
        """When the release with this number was tagged, if that was before the fix."""
        dates = (self._release_dates.get(spelling) for spelling in (number, f"{number}.0"))
        return next((date for date in dates if date and date < fix.time), None)

    def _only_commit_for(self, key: str, before: str) -> str:
        """The commit whose subject has this issue key. If several have it, none is named."""
        options = "--no-merges", "--pretty=oneline", f"--grep={key}"
        listing = self.repository.git("rev-list", *options, before)
        commits = re.findall(rf"^(\w+) .*\b{key}\b", listing, re.M)
        return commits[0] if len(commits) == 1 else ""

    @cached_property
    def _release_dates(self) -> dict[str, int]:
        layout = "--format=%(creatordate:unix) %(refname)"
        listing = self.repository.origin.git("for-each-ref", layout, "refs/tags")
        tags = re.findall(r"^(\d+) .*?(?<![\d.])(\d+(?:[._]\d+)+)(?:\.Final)?$", listing, re.M)
        return {number.replace("_", "."): int(date) for date, number in tags}
