"""On random histories, `score` knows what `mine` knows, and a cache never shows it the future."""

from random import Random

import numpy as np
import pytest

import faultcast
from faultcast.mining.features.table import feature_rows
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.rules import Rules
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.cache import Cache
from faultcast.mining.synthetic.importing import MadeUpCommit, import_history
from faultcast.models.scoring.cursor import Cursor
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from tests.history.histories import mine
from tests.support.repo import DAY, START

PATHS = [f"{name}.py" for name in "abcde"]
MESSAGES = ["Fix a crash", "Handle empty input", "Avoid the wrong total", "Add an option", "Tidy"]
CHANGES = 70


def random_commits(random):
    """Small, large and comment-only edits, deletions, and renames onto paths that were in use."""
    files = {}

    def code(lines):
        return "".join(f"x{random.randrange(10**9)} = f({at})\n" for at in range(lines))

    for number in range(CHANGES):
        path, other = random.sample(PATHS, 2)
        action = random.choice(["small", "small", "large", "comment", "delete", "rename", "rename"])
        if path not in files:
            changed = {path: code(20)}
        elif action == "delete":
            changed = {path: None}
        elif action == "rename" and other not in files:
            changed = {path: None, other: files[path] + code(1)}
        else:
            added = "# A note.\n" if action == "comment" else code(500 if action == "large" else 2)
            changed = {path: added if action == "large" else files[path] + added}
        if random.random() < 0.5:
            changed["tests/test_all.py"] = code(1)
        files = {name: text for name, text in (files | changed).items() if text}
        yield MadeUpCommit(START + number * DAY, "dev", random.choice(MESSAGES), changed)


@pytest.fixture(scope="module", params=range(3))
def history(request, tmp_path_factory):
    import_history(
        folder := tmp_path_factory.mktemp("random"), random_commits(Random(request.param))
    )
    return folder


def test_score_and_mine_find_the_same_fixes_and_features(history):
    mined = mine(history)
    with open_repository(history) as repository:
        cursor = Cursor(repository, load_model(BUILTIN), Rules(Scope()), [], Cache())
        cursor.move_to(mined.changes[-1].commit)
        fixes = {number for number, verdict in enumerate(mined.verdicts) if verdict.is_fix}
        assert cursor.timeline.fixes_among(range(CHANGES)) == fixes != set()
        # The timeline holds every later change here, and mining did not.
        earlier = enumerate(cursor.read_earlier(mined.changes))
        rows = [feature_rows(traced, cursor.timeline, number, None) for number, traced in earlier]
    own_columns = cursor.model.ranker.own_columns
    assert np.array_equal(own_columns(np.concatenate(rows)), own_columns(mined.features))


def test_a_cache_from_later_commits_changes_no_report(history, monkeypatch, tmp_path):
    def report(back):
        return faultcast.score(history, base=f"main~{back + 1}", head=f"main~{back}")

    warm = [report(back) for back in (0, 15, 30, 8)][1:]
    cold = []
    for back in (15, 30, 8):
        monkeypatch.setenv("FAULTCAST_CACHE", str(tmp_path / str(back)))
        cold.append(report(back))
    assert warm == cold
