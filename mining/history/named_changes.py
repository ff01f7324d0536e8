"""Finds the earlier change or release that a fix names."""

import re
from dataclasses import dataclass
from functools import cached_property

from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository

# The ways in which forges and maintainers write a pull request's number into its commit.
_NAMING_PULL = {
    "#": r"\(#{0}\)$|^Merge(d)? (pull request|PR) #?{0}[ :]|^(Closes|PR-URL):? .*(#|pull/){0}\.?$",
    "!": r"\(!{0}\)$|^See merge request .*!{0}$",
}


@dataclass
class NamedChanges:
    repository: Repository
    commits: list[str]  # of the history so far; the list grows as the history is read

    def change_named(self, name: str, fix: Change) -> int | None:
        """The number of the change that holds a commit, or that merged "#12" or "!12"."""
        before = fix.parent or fix.commit
        if name[0] in _NAMING_PULL:
            pattern = f"--grep={_NAMING_PULL[name[0]].format(name[1:])}"
            name = self.repository.git("rev-list", "-1", "-E", pattern, before)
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

    @cached_property
    def _release_dates(self) -> dict[str, int]:
        layout = "--format=%(creatordate:unix) %(refname)"
        listing = self.repository.origin.git("for-each-ref", layout, "refs/tags")
        tags = re.findall(r"^(\d+) .*?(?<![\d.])(\d+(?:[._]\d+)+)(?:\.Final)?$", listing, re.M)
        return {number.replace("_", "."): int(date) for date, number in tags}
