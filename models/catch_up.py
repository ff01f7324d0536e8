"""Brings a model's summary of the history up to the commit that a change builds on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mining.fixes.finder import FixFinder
from mining.fixes.fixlist import FixList
from mining.git.commits import Walk, walk_as_one, walk_changes
from mining.git.patches import stream_patches
from mining.git.repository import Repository
from mining.replay import Replay
from mining.scope import Scope
from mining.steps import Step, StepReader, read_rules
from models.assessment import assess
from models.loading import Model
from models.ranker.levels import MIN_CHANGES, RECENT_CHANGES, Levels
from models.store import ModelError

_LEVEL_WINDOW = 2 * RECENT_CHANGES  # about half of all changes touch no production Java


@dataclass(frozen=True)
class Follower:
    """Follows the history past a model's last commit, with git alone."""

    model: Model
    reader: StepReader
    anchor: str  # the commit whose .mailmap and .git-blame-ignore-revs apply
    fix_list: FixList

    @staticmethod
    def start(
        repository: Repository, model: Model, scope: Scope, target: str, fixes: Iterable[str] = ()
    ) -> "Follower":
        """`fixes` are those that the settings add or veto."""
        head = model.summary.head
        if head and not (repository.has(head) and repository.merge_base(head, target)):
            raise ModelError(
                f"The model was trained up to {head[:10]}, which is not in this history. Fetch "
                "that commit, or train again."
            )
        anchor = head or target
        reader = StepReader(repository, model.summary, read_rules(repository, anchor, scope))
        return Follower(model, reader, anchor, FixList(fixes))

    def walk_to(self, target: str) -> Walk:
        """The changes up to `target`; none where it branched off before the summary's end."""
        head = self.model.summary.head
        walk = walk_changes(self.reader.repository, target, head, self.anchor)
        return walk if walk.parent == head else Walk(head, [])

    def steps(self, walk: Walk) -> Iterator[Step]:
        return Replay(self.reader, FixFinder(overrides=self.fix_list).judge).steps(walk)

    def catch_up(self, walk: Walk) -> Levels:
        """Add the changes. A model that is not the repository's own gets levels from them."""
        model, recent = self.model, []
        for left, step in zip(range(len(walk.changes), 0, -1), self.steps(walk), strict=True):
            if model.local is None and left <= _LEVEL_WINDOW and step.edits:
                recent.append(assess(model, self.reader.repository.blobs, step).risks)
        if len(recent) < MIN_CHANGES:
            return model.manifest.levels
        return Levels.of(recent[-RECENT_CHANGES:], model.ranker.overlap)

    def read_pull_request(self, base: str, head: str) -> Step:
        """`base` is the merge base."""
        repository = self.reader.repository
        [patches] = stream_patches(repository, base, [head])
        return self.reader.read(walk_as_one(repository, head, base, self.anchor), patches)
