"""Moves through a history, up to the commit that a change builds on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.git.commits import Walk, walk_as_one, walk_changes
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader, TracedChange, read_rules
from faultcast.mining.history.replay import Replay
from faultcast.mining.languages.registry import SOURCE_GLOBS
from faultcast.mining.languages.scope import Scope
from faultcast.models.ranker.levels import MIN_CHANGES, RECENT_CHANGES, Levels
from faultcast.models.scoring.assessment import Assessor
from faultcast.models.storage.folders import ModelError
from faultcast.models.storage.loading import Model

_LEVEL_WINDOW = 2 * RECENT_CHANGES  # about half of all changes touch no production Java


@dataclass(frozen=True)
class HistoryCursor:
    """A place in the history, which starts at the model's last commit. It needs git alone."""

    assessor: Assessor
    reader: ChangeReader
    anchor: str  # the commit whose .mailmap and .git-blame-ignore-revs apply
    fix_list: FixList

    @staticmethod
    def start(
        repository: Repository, model: Model, scope: Scope, target: str, fixes: Iterable[str] = ()
    ) -> "HistoryCursor":
        """`fixes` are those that the settings add or veto."""
        history = model.history()
        head = history.head
        if head and not (repository.has(head) and repository.merge_base(head, target)):
            raise ModelError(
                f"The model was trained up to {head[:10]}, which is not in this history. Fetch "
                "that commit, or train again."
            )
        anchor = head or target
        reader = ChangeReader(repository, history, read_rules(repository, anchor, scope))
        paths = {file.number: file.path for file in history.files if file.exists}
        return HistoryCursor(Assessor(model, history, paths), reader, anchor, FixList(fixes))

    def walk_to(self, target: str) -> Walk:
        """The changes up to `target`; none where it branched off before the history's end."""
        head = self.reader.history.head
        walk = walk_changes(self.reader.repository, target, head, self.anchor)
        return walk if walk.parent == head else Walk(head, [])

    def changes(self, walk: Walk) -> Iterator[TracedChange]:
        return Replay(self.reader, FixFinder(overrides=self.fix_list).judge).changes(walk)

    def catch_up(self, walk: Walk) -> Levels:
        """Add the changes. A model that is not the repository's own gets levels from them."""
        model, recent = self.assessor.model, []
        for left, traced in zip(range(len(walk.changes), 0, -1), self.changes(walk), strict=True):
            if model.trained is None and left <= _LEVEL_WINDOW and traced.edits:
                recent.append(self.assessor.assess(traced).risks)
        if len(recent) < MIN_CHANGES:
            return model.manifest.levels
        return Levels.of(recent[-RECENT_CHANGES:], model.ranker.overlap)

    def read_pull_request(self, base: str, head: str) -> TracedChange:
        """`base` is the merge base."""
        repository = self.reader.repository
        [patches] = stream_patches(repository, base, [head], SOURCE_GLOBS)
        return self.reader.read(walk_as_one(repository, head, base, self.anchor), patches)
