"""What a repository says about how its history is to be read."""

from msgspec import Struct

from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.lines.tracing import Tracing
from faultcast.mining.scope.production import Scope
from faultcast.mining.scope.survey import survey
from faultcast.mining.support.cache import Cache

IGNORE_REVS_PATH = ".git-blame-ignore-revs"


class Rules(Struct, frozen=True):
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
    repository: Repository, commit: str, scope: Scope, cache: Cache | None = None
) -> Rules:
    """`scope` is what the settings say. The files of `commit` supply the rest."""
    listing = (repository.read_file(commit, IGNORE_REVS_PATH) or b"").decode("utf-8-sig", "replace")
    ignored = {line.partition("#")[0].strip().lower() for line in listing.splitlines()}
    return Rules(survey(repository, commit, scope, cache or Cache()), frozenset(ignored))
