"""The repository as one change finds it and leaves it."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from faultcast.mining.fixes.merges import split_message
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.git.log import read_messages
from faultcast.mining.history.companions import RECENT_CHANGES, Companion, companions
from faultcast.mining.scope.production import Scope
from faultcast.mining.timeline.timeline import Timeline
from faultcast.syntax.languages.secrets import masked

_NEIGHBOURS = 40
# The subject of a change that only sets the version's number, in whatever files hold it.
_RELEASE = re.compile(
    r"(?i)v?\d+\.\d+\S*(?:\n|$)|.{0,40}\b(?:release|bump|version|prepare|snapshot)\b.{0,40}\d\.\d"
)


class RepositoryView(Struct, frozen=True):
    blobs: BlobReader
    scope: Scope
    timeline: Timeline
    before: int  # the number of the timeline's changes that precede the change
    head: str  # the commit that holds the files as changed

    def read(self, paths: Iterable[str], most: int) -> dict[str, bytes]:
        """The first of these files that exist, as the change leaves them."""
        found: dict[str, bytes] = {}
        left = iter(paths)
        while batch := list(islice(left, most - len(found))):
            texts = self.blobs.read_small(self.blobs.find_all(self.head, batch))
            found |= {path: text for path, text in zip(batch, texts, strict=True) if text}
        return found

    def changes_to(self, path: str) -> Iterator[int]:
        """The earlier changes to the file, newest first."""
        return (self.timeline.change[edit] for edit in self.timeline.past(path, self.before))

    def paths_in(self, change: int) -> list[str]:
        return list(map(self.timeline.path_of, self.timeline.edits_of(change)))

    def recent_work(self, path: str) -> list[list[str]]:
        """The paths of each recent change to the file. Releases are left out."""
        changes = list(islice(self.changes_to(path), RECENT_CHANGES))
        messages = read_messages(self.blobs, [self.timeline.commits[at] for at in changes])
        return [
            self.paths_in(change)
            for change, (_, message) in zip(changes, messages, strict=True)
            if not _RELEASE.match(message)
        ]

    def namesakes(self, path: str) -> Iterator[str]:
        """The other paths that have ever had this file's name."""
        ending = "/" + path.rpartition("/")[2]
        return (other for other in self.timeline.paths if other.endswith(ending) and other != path)

    def companions(self, path: str) -> list[Companion]:
        """The production files that usually change together with this one, closest first."""
        recent = self.recent_work(path)
        return [each for each in companions(path, recent) if not self.scope.skip_reason(each.path)]

    def neighbours(self, path: str) -> dict[str, bytes]:
        """The likeliest users and copies of a file's code: its companions, then its folder."""
        folder = path[: path.rfind("/") + 1]
        beside = [
            other
            for other in self.timeline.paths
            if other.startswith(folder) and "/" not in other[len(folder) :]
        ]
        wanted = dict.fromkeys([*(companion.path for companion in self.companions(path)), *beside])
        return self.read(
            (other for other in wanted if other != path and not self.scope.skip_reason(other)),
            _NEIGHBOURS,
        )

    def subject(self, change: int) -> str:
        [(_, message)] = read_messages(self.blobs, [self.timeline.commits[change]])
        return subject_of(message)


def subject_of(message: str) -> str:
    """The subject of a message. A merge with no title has none, since it only names a branch."""
    subject = split_message(message)[0].strip()
    return (
        ""
        if subject.startswith(("Merge pull request #", "Merge branch", "Merge remote"))
        else masked(subject)
    )
