"""Textbook labels, as a second opinion: "fix" or "bug" blames all code that a change removes."""

import re

import numpy as np
from msgspec.structs import replace

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.fixes.verdict import DiffShape, Verdict
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.replay import Replay
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.history.szz import blame_all_removed
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.progress import progress

_KEYWORD = re.compile("fix|bug", re.IGNORECASE)


def plain_defects(repository: Repository, dataset: Dataset, scope: Scope) -> np.ndarray:
    """For each of the dataset's edits, the first change that blames it, or NEVER."""
    rules = replace(read_rules(repository, dataset.changes[-1].commit, scope), see_through=False)
    reader = ChangeReader(repository, History(), rules)
    changes = Replay(reader, _by_keyword, blame_all_removed).changes(dataset.changes)
    for _ in progress(changes, "Labelling by keyword", len(dataset.changes)):
        pass
    return np.array(reader.history.edits.fixed_by)


def is_plain_fix(change: Change) -> bool:
    messages = [change.message, *(inner.message for inner in change.merged)]
    return any(map(_KEYWORD.search, messages))


def _by_keyword(change: Change, shape: DiffShape) -> Verdict:
    return Verdict(is_plain_fix(change))
