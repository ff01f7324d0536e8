"""A place in a repository's history, from which changes are scored. It needs git alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

from faultcast.mining.features.table import TRACED_FEATURES
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.patch_parser import Patch
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.following import replay_to
from faultcast.mining.history.reading import ChangeReader, TracedChange
from faultcast.mining.history.replay import Replay
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import SWEEP_FILES
from faultcast.mining.support.cache import Cache, key_for
from faultcast.mining.timeline.following import TimelineCursor
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.ranker.levels import MIN_CHANGES, RECENT_CHANGES, Levels
from faultcast.models.scoring.assessment import Assessment, assess, plain_risk
from faultcast.models.storage.folders import ModelError
from faultcast.models.storage.loading import Model
from faultcast.syntax.languages.registry import SOURCE_GLOBS

_LEVELS_STEP = 10  # levels move once in this many changes, so that most runs score no past change
_NOTHING_SCORED = -1.0


class Cursor:
    def __init__(
        self, repository: Repository, model: Model, rules: Rules, fixes: Sequence[str], cache: Cache
    ) -> None:
        """`fixes` are those that the settings add or veto."""
        self.repository, self.model, self.rules, self._cache = repository, model, rules, cache
        self._fix_list = FixList(fixes)
        self._finder = FixFinder(overrides=self._fix_list)
        self._inputs = model.manifest.digests, rules.scope, sorted(rules.ignored), fixes
        key = key_for("timeline", *self._inputs)
        self._timelines = TimelineCursor(
            repository, rules.scope, lambda *it: self._judge(*it).is_fix, cache, key, model.timeline
        )
        self._replay = Replay(ChangeReader(repository, History(), rules), self._judge)
        self._ranks_by_lines = not TRACED_FEATURES.isdisjoint(model.ranker.features)
        self._traces = bool(model.trained) or self._ranks_by_lines
        self._levels: tuple[str, Levels] | None = None

    def move_to(self, commit: str, trace_to: str | None = None) -> None:
        """`trace_to` is for a change on a side branch: the commit that it is merged into.

        Lines cannot be traced backwards, so that saves tracing them anew where no risk needs it.
        """
        is_first_move = self._timelines.timeline.head is None
        self._timelines.move_to(commit)
        if is_first_move:
            self._check_model_fits()
        history, last = self._replay.reader.history, self.model.manifest.trained_until
        trace_to = trace_to if trace_to and not self._ranks_by_lines else commit
        if self._traces and history.head != trace_to:
            starts = {last or "": self.model.history, history.head or "": lambda: history}
            key = key_for("traced", *self._inputs)
            self._replay = replay_to(
                self.repository, trace_to, self.rules, self._judge, self._cache, key, starts
            )

    def step_over(self, change: Change, patches: list[Patch]) -> None:
        """A quick `move_to` a change that builds on this commit, and whose patches are at hand."""
        if not (change.joins or (change.depth and change.merged)):
            self._timelines.add(replace(change, depth=0), patches)
        if self._traces and not (change.joins or change.depth):
            self._replay.add(self._replay.read(change, patches))

    def save(self) -> None:
        self._timelines.save()

    def read(self, change: Change, patches: list[Patch]) -> TracedChange:
        return self._replay.reader.read(change, patches)

    def view(self, head: str) -> RepositoryView:
        timeline = self._timelines.timeline
        return RepositoryView(
            self.repository.blobs, self.rules.scope, timeline, len(timeline), head
        )

    def assess(self, traced: TracedChange, *, every_file: bool = False) -> Assessment:
        history = self._replay.reader.history if self._traces else None
        return assess(self.model, traced, self._timelines.timeline, history, every_file)

    @property
    def needs_authors(self) -> bool:
        return self._traces

    @property
    def changes_since_training(self) -> int | None:
        if not self.model.trained:
            return None
        newest_first, known = self._timelines.timeline.commits[::-1], self.model.trained.labels
        distances = (at for at, commit in enumerate(newest_first) if commit in known)
        return next(distances, len(newest_first))

    def levels(self) -> Levels:
        """A model that is not the repository's own gets them from the latest changes."""
        timeline = self._timelines.timeline
        end = len(timeline) // _LEVELS_STEP * _LEVELS_STEP
        if self._traces or end < MIN_CHANGES:
            return self.model.manifest.levels
        if self._levels is None or self._levels[0] != timeline.commits[end - 1]:
            recent = self._recent_changes(end)
            self._score_past([change for change in recent if math.isnan(timeline.risk[change])])
            scored = (timeline.risk[change] for change in recent)
            risks = [risk for risk in scored if risk != _NOTHING_SCORED]
            found = Levels.of(risks) if len(risks) >= MIN_CHANGES else self.model.manifest.levels
            self._levels = timeline.commits[end - 1], found
        return self._levels[1]

    def _recent_changes(self, end: int) -> list[int]:
        timeline, skip_reason = self._timelines.timeline, self.rules.scope.skip_reason
        found = []
        for change in range(end - 1, 0, -1):
            edits = timeline.edits_of(change)
            paths = map(timeline.path_of, edits)
            if len(edits) < SWEEP_FILES and not all(map(skip_reason, paths)):
                found.append(change)
            if len(found) == RECENT_CHANGES:
                break
        return found[::-1]

    def _score_past(self, numbers: list[int]) -> None:
        if not numbers:
            return
        timeline = self._timelines.timeline
        first = next(at for at in range(numbers[0] - 1, -1, -1) if not timeline.depth[at] or not at)
        last = next(at for at in range(numbers[-1], len(timeline)) if not timeline.depth[at])
        walked = walk_changes(self.repository, timeline.commits[last], timeline.commits[first])
        changes = [walked[number - first - 1] for number in numbers]
        pairs = [(change.commit, change.parent) for change in changes]
        patches = stream_patches(self.repository, pairs, SOURCE_GLOBS)
        for number, change, its_patches in zip(numbers, changes, patches, strict=True):
            risk = plain_risk(self.model.ranker, self.read(change, its_patches), timeline, number)
            timeline.risk[number] = _NOTHING_SCORED if risk is None else risk
        self._timelines.has_news = True

    def _judge(self, change: Change, shape: DiffShape) -> Verdict:
        """What the model learned of a change stands, unless the settings say otherwise."""
        verdict = self._finder.judge(change, shape)
        learned = self.model.trained.labels.get(change.commit) if self.model.trained else None
        is_settled = learned is None or self._fix_list.verdict(change)
        return verdict if is_settled else replace(verdict, is_fix=bool(learned))

    def _check_model_fits(self) -> None:
        """After a force-push the commits may all be new, but most of the files are not."""
        trained, timeline = self.model.trained, self._timelines.timeline
        if trained and timeline.commits[0] not in trained.labels:
            known = trained.snapshot_paths
            if 2 * len(known.intersection(timeline.paths)) < len(known):
                raise ModelError(
                    "The model was trained on another repository: it shares no history and few "
                    "files with this one. Name this repository's model, or train again."
                )
