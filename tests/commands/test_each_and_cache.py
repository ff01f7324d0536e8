"""One pass, many runs, a warm cache and a cold one all give the same reports."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import faultcast as api
from faultcast.bot.commands import each
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.git.commits import walk_as_one
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.rules import Rules
from faultcast.mining.history.szz import SWEEP_FILES
from faultcast.mining.scope.production import Scope
from faultcast.mining.scope.survey import KEPT_SURVEYS
from faultcast.mining.support.cache import Cache
from faultcast.mining.synthetic.made_up import build_history
from faultcast.mining.timeline import cursor, store
from tests.commands.test_stored_models import MODEL
from tests.support.repo import RepoBuilder
from tests.support.shop import risky

CART = "src/main/java/shop/Cart.java"


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """It ends with a pull request, a release branch that is merged back, and a fix."""
    build_history(folder := tmp_path_factory.mktemp("made-up"), changes=200)
    repo = RepoBuilder(folder)
    repo.git("reset", "-q", "--hard")
    repo.time = int(repo.git("log", "-1", "--format=%ct"))
    for branch, sizes in (("topic", (1, 2)), ("release-1.x", (3, 4, 5))):
        repo.git("switch", "-qc", branch)
        for size in sizes:
            repo.commit(
                "Fix the total", {CART: risky("Cart", size).replace("<", "<=" * (size % 2) or "<")}
            )
        repo.git("switch", "-q", "main")
        repo.commit("Elsewhere", {f"src/main/java/shop/In{size}.java": risky(f"In{size}", 2)})
        repo.merge(branch, message=f"Merge branch '{branch}'")
    repo.commit("Fix a crash", {CART: risky("Cart", 6)})
    return repo


def cache_files():
    return [it for it in Path(os.environ["FAULTCAST_CACHE"]).rglob("*") if it.is_file()]


def report(history, head, cold=False, model=None):
    if cold:
        shutil.rmtree(os.environ["FAULTCAST_CACHE"], ignore_errors=True)
    return api.score(history.path, base=f"{head}^", head=head, model=model)


@pytest.mark.parametrize("model", [None, MODEL], ids=["built-in", "trained"])
def test_each_gives_what_single_runs_give(history, faultcast, model):
    options = ["--model", model] if model else []
    out = faultcast("score", history.path, "--each", "--base=main~8", "--format=json", *options).out
    reports = list(map(json.loads, out.splitlines()))
    assert len(reports) == 11
    for own in reports:
        single = report(history, own["head"], cold=True, model=model)
        assert own == json.loads(single.model_dump_json())


@pytest.mark.parametrize("model", [None, MODEL], ids=["built-in", "trained"])
def test_batches_on_several_cores_give_the_same_reports(history, monkeypatch, model):
    in_one_batch = list(each.score_each(history.path, "main~8", None, model))
    shutil.rmtree(os.environ["FAULTCAST_CACHE"])
    monkeypatch.setattr(each, "MIN_BATCH", 3)
    monkeypatch.setattr(each, "MAX_BATCH", 3)
    monkeypatch.setattr(each, "_SECONDS_PER_CHANGE", 1)
    assert list(each.score_each(history.path, "main~8", None, model)) == in_one_batch


def test_a_side_branch_sees_no_later_work_of_the_main_line(repo):
    first = repo.commit("Start", {CART: risky("Cart", 1)})
    repo.git("switch", "-qc", "release-1.x")
    side = repo.commit("Grow", {CART: risky("Cart", 2)})
    repo.git("switch", "-q", "main")
    later = repo.commit("Grow more", {CART: risky("Cart", 3)})
    with open_repository(repo.path) as repository:
        empty = store.HistoryStore(repository, Cache(), "", {})
        place = cursor.HistoryCursor(repository, Rules(Scope()), FixFinder().judge, empty)
        place.move_to(first)
        place.trace_to(later)
        [patches] = stream_patches(repository, [(side, first)], ["*.java"])
        assert place.read(walk_as_one(repository, side, first), patches).files[0].edits == [0]


def test_each_starts_at_the_root_and_lists_the_riskiest_first(history, faultcast):
    root = history.git("rev-list", "--max-parents=0", "main")
    arguments = ("score", history.path, "--each", "--base", root, "--head=main~195")
    reports = list(map(json.loads, faultcast(*arguments, "--format=json").out.splitlines()))
    assert [it["head"] for it in reports] == history.git(
        "rev-list", "--reverse", f"{root}..main~195"
    ).split()
    text = faultcast(*arguments).out
    places = [text.index(it["head"][:7]) for it in sorted(reports, key=lambda it: -it["risk"])]
    assert places == sorted(places)


def test_a_warm_cache_changes_no_report_and_stays_small(history):
    heads = [
        "main~3",
        "main",
        "main~150",
        "release-1.x",
        "main~60",
        "main~90",
        "main~120",
        "main~1",
    ]
    warm = [report(history, head) for head in heads]
    assert 0 < len(cache_files()) <= store.KEPT_TIMELINES + KEPT_SURVEYS + 2  # imports and places
    assert warm == [report(history, head, cold=True) for head in heads]


@pytest.mark.parametrize("keep", [0, 30, 5000])
def test_a_damaged_cache_costs_only_time(history, keep):
    cold = report(history, "main")
    for file in cache_files():
        os.truncate(file, keep)
    assert report(history, "main") == cold


def test_a_warm_run_reads_only_what_is_new(history, monkeypatch):
    report(history, "main~1")
    read, stream = [], cursor.read_listings
    monkeypatch.setattr(
        cursor,
        "read_listings",
        lambda at, pairs: read.extend(pairs) or stream(at, pairs),
    )
    report(history, "main")
    assert len(read) == 4  # a merge with its branch's three


def test_runs_at_once_agree(history):
    command = [
        sys.executable,
        "-m",
        "faultcast",
        "score",
        history.path,
        "--base=main~1",
        "--format=json",
    ]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    printed = [json.loads(run.communicate()[0]) for run in runs]
    assert printed == [json.loads(report(history, "main").model_dump_json())] * 2


@pytest.mark.parametrize(
    ("files", "reads_old_fix"), [(SWEEP_FILES - 1, True), (SWEEP_FILES, False)]
)
def test_a_sweep_does_not_read_the_old_fixes_of_its_files(repo, monkeypatch, files, reads_old_fix):
    monkeypatch.setattr("faultcast.mining.features.activity.RECENT_CHANGES", 0)
    paths = [f"shop/part{number}.py" for number in range(files)]
    repo.commit("Start", dict.fromkeys(paths, "def total():\n    return 1\n"))
    repo.commit("Fix a crash", {paths[0]: "def total():\n    return 2\n"})
    repo.commit(
        "Sweep", {path: repo.git("show", f"HEAD:{path}") + "\nlimit = 3\n" for path in paths}
    )
    judged, by_lines = [], cursor.HistoryCursor.by_lines
    monkeypatch.setattr(
        cursor.HistoryCursor,
        "by_lines",
        lambda own, changes: judged.extend(changes) or by_lines(own, changes),
    )
    assert len(report(repo, "HEAD").files) == files
    assert bool(judged) == reads_old_fix
