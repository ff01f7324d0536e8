"""A model at one place in a repository's history, ready to score the next change."""

from collections.abc import Sequence

from msgspec.structs import replace

from faultcast.mining.features.table import TRACED_FEATURES
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.replay import Judge
from faultcast.mining.history.rules import Rules
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.timeline.cursor import HistoryCursor
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.mining.timeline.store import KIND, HistoryStore
from faultcast.models.ranker.levels import Levels
from faultcast.models.scoring.assessment import Assessment, assess
from faultcast.models.scoring.levels import recent_levels
from faultcast.models.storage.loading import Model
from faultcast.syntax.differences.records import Comparison


class Cursor(HistoryCursor):
    def __init__(
        self, repository: Repository, model: Model, rules: Rules, fixes: Sequence[str], cache: Cache
    ) -> None:
        """`fixes` are the changes that the settings add as fixes or veto."""
        self.model = model
        self._ranks_by_lines = not TRACED_FEATURES.isdisjoint(model.ranker.features)
        # A trained LDFR needs each file's authors and churn, which only the traced history holds.
        self.needs_authors = bool(model.trained) or self._ranks_by_lines
        key = key_for(KIND, model.manifest.digests, rules.scope, sorted(rules.ignored), fixes)
        known = [model.trained.history] if model.trained else []
        # The model's timeline knows nothing of today's settings.
        if model.trained and model.trained.timeline and not fixes:
            known.append(model.trained.timeline)
        store = HistoryStore(repository, cache, key, known)
        super().__init__(repository, rules, _fix_judge(model, FixList(fixes)), store)

    def move_to(self, commit: str, trace_to: str | None = None) -> None:
        """For a change on a side branch, `trace_to` is the commit that the branch is merged into.

        Lines cannot be traced backwards, so stopping there saves tracing them again.
        """
        is_first_move = not self.timeline
        super().move_to(commit)
        if is_first_move and self.model.trained:
            self.model.trained.check_fits(self.timeline)
        if self.needs_authors:
            self.trace_to(trace_to if trace_to and not self._ranks_by_lines else commit)

    def view(self, head: str) -> RepositoryView:
        blobs, timeline = self.repository.blobs, self.timeline
        return RepositoryView(blobs, self.rules.scope, timeline, len(timeline), head)

    def assess(
        self, traced: TracedChange, comparison: Comparison, *, every_file: bool = False
    ) -> Assessment:
        history = self.history if self.needs_authors else None
        return assess(self.model, traced, self.timeline, history, comparison, every_file)

    def levels(self) -> Levels:
        """A trained model brings its own levels. Any other takes them from the latest changes."""
        recent = None if self.needs_authors else recent_levels(self.model.ranker, self)
        return recent or self.model.manifest.levels


def _fix_judge(model: Model, fix_list: FixList) -> Judge:
    """A trained model remembers which changes are fixes. Only the settings overrule it."""
    finder, learned = FixFinder(overrides=fix_list), model.trained.labels if model.trained else {}

    def judge(change: Change, shape: DiffShape) -> Verdict:
        verdict = finder.judge(change, shape)
        if change.commit in learned and not fix_list.verdict(change):
            return replace(verdict, is_fix=learned[change.commit])
        return verdict

    return judge
