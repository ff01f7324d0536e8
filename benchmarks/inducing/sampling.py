"""Reads some inducing changes of a repository, and a fixed sample of the changes around each."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec import Struct

from benchmarks.regressions.data import AROUND
from faultcast.mining.evidence.mentions import calls_function
from faultcast.mining.evidence.pasts import Pasts
from faultcast.mining.features.table import feature_rows
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.history.rules import read_rules
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.cache import Cache
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.models.scoring.comparison import compare_change
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model

DRAWN = 10  # of the changes around each inducing one
MAX_INDUCING = 100  # in one repository
_MAX_FILES, _MAX_LINES = 6, 250  # of a change that is parsed; larger ones take most of the time
_LATELY = 300  # changes
_MAX_PASTS = 4  # functions of one change whose past and users are read


class SampledChange(Struct, frozen=True):
    table: np.ndarray  # the ranker's features, a row for each file
    extras: list[Counter[str]]  # for each file, what the ranker's features lack


class Sample(Struct, frozen=True):
    """Changes are keyed by their place among those that edit production files."""

    changes: dict[int, SampledChange]
    inducing: list[int]
    drawn: list[int]  # the others, which were drawn without regard to whether they are inducing


def take_sample(clone: Path, inducing_commits: Iterable[str]) -> Sample:
    with open_repository(clone) as repository:
        head = repository.default_branch()
        rules = read_rules(repository, head, Scope())
        cursor = Cursor(repository, load_model(BUILTIN), rules, (), Cache())
        cursor.move_to(head)
        changes, timeline = walk_changes(repository, head, None), cursor.timeline
        is_production = {path: not rules.scope.skip_reason(path) for path in timeline.paths}
        numbers = [
            number
            for number in range(1, len(timeline))
            if any(is_production[timeline.path_of(edit)] for edit in timeline.edits_of(number))
        ]
        inducing, drawn = _draw([changes[number] for number in numbers], set(inducing_commits))
        places = sorted({*inducing, *drawn})
        read = cursor.read_earlier([changes[numbers[place]] for place in places])
        sampled = {}
        for place, traced in zip(places, read, strict=True):
            view = RepositoryView(
                repository.blobs, rules.scope, timeline, numbers[place], traced.change.commit
            )
            if any(edit.is_read for edit in traced.edits):
                sampled[place] = describe(view, traced)
    return Sample(sampled, *([at for at in own if at in sampled] for own in (inducing, drawn)))


def _draw(changes: Sequence[Change], commits: set[str]) -> tuple[list[int], list[int]]:
    chance = random.Random(0)
    inducing = [
        place
        for place, change in enumerate(changes)
        if any(inner.commit in commits for inner in (change, *change.merged))
    ]
    inducing = sorted(chance.sample(inducing, min(len(inducing), MAX_INDUCING)))
    drawn = set()
    for place in inducing:
        around = range(max(0, place - AROUND // 2), min(len(changes), place + AROUND // 2 + 1))
        drawn.update(chance.sample([other for other in around if other != place], DRAWN))
    return inducing, sorted(drawn)


def describe(view: RepositoryView, traced: TracedChange) -> SampledChange:
    """As `score` reads a change, with nothing later in sight."""
    edits = {edit.patch.path: edit for edit in traced.edits if edit.is_read}
    is_small = len(edits) <= _MAX_FILES
    is_small &= traced.shape.code_added + traced.shape.code_deleted <= _MAX_LINES
    extras = _extras(view, traced) if is_small else {path: Counter(large=1) for path in edits}
    table = feature_rows(traced, view.timeline, view.before, None)
    is_read = [edit.is_read for edit in traced.edits]
    return SampledChange(table[is_read], [extras[path] for path in edits])


def _extras(view: RepositoryView, traced: TracedChange) -> Mapping[str, Counter[str]]:
    """For each path: its kinds of difference, and the past and users of its changed functions."""
    comparison = compare_change(traced)
    extras: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for difference in comparison.differences:
        extras[difference.path][f"kind {difference.harmless or difference.kind}"] += 1
        extras[difference.path]["kind any"] += not difference.harmless
    for member in comparison.members:
        extras[member.path]["kind members"] += 1
    edits = {edit.patch.path: edit for edit in traced.edits}
    differences_in = Counter(difference.member for difference in comparison.differences)
    functions = [member for member in comparison.members if member.has_own_past]
    pasts, neighbours = Pasts(view, edits), cache(view.neighbours)
    pasts.read(sorted(functions, key=lambda member: -differences_in[member])[:_MAX_PASTS])
    for past in pasts.summaries():
        member, steps = past.member, pasts.of_member[past.member]
        texts = neighbours(edits[member.path].patch.old_path) if member.function else {}
        users = sum(calls_function(text, member.function or "") for text in texts.values())
        extras[member.path].update(
            {
                "past functions": 1,
                "past edits": sum(step.is_recent for step in steps),
                "past fixes": past.fix_count,
                "past edits lately": sum(view.before - step.change < _LATELY for step in steps),
                "past born lately": any(step.created for step in steps),
                "users files": users,
                "users any": users > 0,
            }
        )
    return extras
