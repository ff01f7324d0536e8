"""What a repository says about how its history is to be read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.lines.tracing import Tracing
from faultcast.mining.scope.production import ATTRIBUTES_FILE, Scope, read_attributes

IGNORE_REVS_PATH = ".git-blame-ignore-revs"


@dataclass(frozen=True)
class Rules:
    scope: Scope
    ignored: frozenset[str] = frozenset()
    see_through: bool = True  # False follows lines exactly as git blame does

    def tracing(self, change: Change) -> Tracing:
        if not self.see_through:
            return Tracing.PLAIN
        merged = {inner.commit for inner in change.merged}
        ignored = change.commit in self.ignored or (merged and merged <= self.ignored)
        return Tracing.IGNORE if ignored else Tracing.SEE_THROUGH


def read_rules(
    repository: Repository, commit: str, scope: Scope, attribute_files: Iterable[str] | None = None
) -> Rules:
    """`attribute_files` spares the search for them."""
    if attribute_files is None:
        attribute_files = repository.files_named(commit, ATTRIBUTES_FILE)
    files = repository.read_files(commit, [IGNORE_REVS_PATH, *attribute_files])
    listing = files.pop(IGNORE_REVS_PATH, b"").decode("utf-8-sig", "replace")
    ignored = {line.partition("#")[0].strip().lower() for line in listing.splitlines()}
    return Rules(replace(scope, attributes=read_attributes(files)), frozenset(ignored))
