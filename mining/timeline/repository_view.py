"""The repository as one change finds it and leaves it."""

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

    def companions(self, path: str) -> list[Companion]:
        """The production files that usually change together with this one, closest first."""
        recent = list(map(self.paths_in, islice(self.changes_to(path), RECENT_CHANGES)))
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
