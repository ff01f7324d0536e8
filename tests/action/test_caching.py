"""What is kept between jobs. test_end_to_end.py carries it through action.yml's own steps."""

import os
import time
from pathlib import Path
from random import Random

import pytest

from faultcast.bot.forges.github import caching
from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.forges.install.folders import SEAL_FILE, is_sealed, remove
from faultcast.bot.workspace.cache import cache_folder
from faultcast.mining.git.process import run_git
from faultcast.mining.support.environment import lent_environment
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.timeline import cursor
from tests.support.github import Fault
from tests.support.project import java, scored_paths

CART = {"src/Cart.java": java("Cart", 5)}
NOISE = {"noise.bin": Random(0).randbytes(200_000)}
MAIN = "refs/heads/main"


@pytest.fixture
def job(project, tmp_path, monkeypatch):
    """A job's variables, on machines that all have the same paths."""
    monkeypatch.setattr(Environment, "install", lambda _: None)
    monkeypatch.setattr(Environment, "compile", lambda *_: None)
    paths = {"RUNNER_TEMP": str(tmp_path), "RUNNER_TOOL_CACHE": str(tmp_path), "KEPT": "updated"}
    return lambda trigger, **more: project.environment(trigger, None) | paths | more


@pytest.fixture
def saved(project, github, job):
    keys = caching.choose_saves(job(project.push_to_main(NOISE)))
    for key in keys.values():
        github.add_cache(key, MAIN)
    return keys


def restores(environ):
    return {name: key for name, key in caching.choose_restores(environ).items() if "-key" in name}


def test_a_pull_request_restores_the_newest_that_the_default_branch_saved(
    project, github, job, saved
):
    github.add_cache(saved["history-key"] + "-older", MAIN, days_old=3)
    github.add_cache(saved["history-key"] + "-newer", "refs/pull/2/merge")
    assert restores(job(project.open_pull(CART))) == saved


@pytest.mark.parametrize(
    ("scope", "spell"),
    [
        ("refs/pull/2/merge", str),
        ("refs/heads/topic-1", str.upper),
        ("refs/heads/topic-2", "{}-longer".format),
    ],
)
def test_nothing_is_restored_that_a_nearer_scope_could_answer(
    project, github, job, saved, scope, spell
):
    project.open_pull(CART)
    stacked = project.open_pull({"README.md": "New"}, base="topic-1")
    github.add_cache(spell(saved["environment-key"]), scope)
    assert restores(job(stacked)) == saved | {"environment-key": ""}


@pytest.mark.parametrize("trouble", ["crowded", "forbidden"])
def test_caches_that_cannot_be_checked_are_not_used(
    project, github, job, saved, monkeypatch, capsys, trouble
):
    for number in range(101 if trouble == "crowded" else 0):
        github.add_cache(f"layer-{number}", "refs/pull/1/merge")
    github.faults.append(Fault("GET", "/caches", 403, times=trouble == "forbidden"))
    environ = job(project.open_pull(CART))
    monkeypatch.setattr(os, "environ", environ)
    monkeypatch.setattr("sys.argv", ["caching", "restore"])
    caching.main()
    assert "The cache is not used" in capsys.readouterr().out
    assert not Path(environ["GITHUB_OUTPUT"]).exists()


def test_only_the_default_branchs_own_runs_save(project, job):
    pull = project.open_pull(CART)
    target = project.trigger("pull_request_target", {})
    pushed = project.trigger("push", {}, ref="refs/heads/topic-1")
    for trigger in (pull, target, pushed, project.finished_run(pull)):
        assert caching.choose_saves(job(trigger)) == {}
    assert len(caching.choose_saves(job(project.schedule()))) == 2


def test_an_entry_is_saved_again_only_when_it_is_due(project, job, saved, monkeypatch):
    def due(trigger, **more):
        return [name.partition("-")[0] for name in caching.choose_saves(job(trigger, **more))]

    push, now = project.trigger("push", {}), time.time()
    assert due(push) == []
    assert due(push, KEPT="new") == due(project.schedule()) == ["history"]
    monkeypatch.setattr(time, "time", lambda: now + 3 * 86_400)
    assert due(push) == ["history"]
    rebuilt = Environment.for_scoring(job(push)).folder / SEAL_FILE
    rebuilt.parent.mkdir(parents=True)
    rebuilt.touch()
    os.utime(rebuilt, (now + 3600, now + 3600))
    assert due(push) == ["environment", "history"]


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"


@pytest.fixture
def act_keeping(project, act, github, kept):
    def act_keeping(trigger, checkout=None):
        github.git_bytes = 0
        environment = project.environment(trigger, checkout) | {"FAULTCAST_KEPT": str(kept)}
        outcome = act(trigger, environment=environment)
        remove(Path(environment["GITHUB_WORKSPACE"]))
        return outcome

    return act_keeping


@pytest.mark.parametrize("checkout", [None, "whole"])
def test_only_what_is_new_is_fetched(project, github, act_keeping, checkout):
    assert act_keeping(project.push_to_main(NOISE), checkout).outputs["kept"] == "new"
    assert act_keeping(project.push_to_main({"a": "b"})).outputs["kept"] == "updated"
    assert scored_paths(act_keeping(project.open_pull(CART))) == ["src/Cart.java"]
    assert github.git_bytes < 10_000


def test_a_pull_request_leaves_nothing_for_a_later_job(project, act_keeping, kept):
    act_keeping(project.push_to_main(NOISE))
    assert "kept" not in act_keeping(project.open_pull(CART)).outputs
    assert not is_sealed(kept)


@pytest.mark.parametrize("damage", [lambda content: content[:-1] + b"?", None])
def test_a_damaged_history_costs_only_time(project, github, act_keeping, kept, damage):
    act_keeping(project.push_to_main(NOISE))
    largest = max(kept.rglob("history.git/objects/*/*"), key=lambda file: file.stat().st_size)
    content = largest.read_bytes()
    largest.unlink()
    if damage:
        largest.write_bytes(damage(content))
    assert scored_paths(act_keeping(project.open_pull(CART))) == ["src/Cart.java"]
    assert github.git_bytes > 200_000


def test_the_kept_clone_follows_the_server(project, repo, act_keeping, kept):
    repo.git("branch", "develop")
    repo.git("tag", "v1")
    act_keeping(project.push_to_main(NOISE))
    repo.git("branch", "-D", "develop")
    repo.git("tag", "-d", "v1")
    repo.git("reset", "--hard", "HEAD~1")
    act_keeping(project.push_to_main(CART))
    listing = ("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags")
    refs = run_git(kept, *listing, env={"GIT_DIR": "history.git"})
    assert refs.decode().split() == [MAIN, repo.git("rev-parse", "main")]


def test_a_failed_fetch_leaves_nothing_to_save(project, github, act_keeping):
    github.faults.append(Fault("GET", "/git", 502, times=99))
    assert "kept" not in act_keeping(project.push_to_main(CART)).outputs


def test_scoring_reads_only_the_changes_since_the_kept_ones(project, act_keeping, monkeypatch):
    def walk(*arguments):
        walked.extend(changes := real_walk(*arguments))
        return changes

    landed, walked, real_walk = project.push_to_main(CART), [], cursor.walk_changes
    act_keeping(landed)
    monkeypatch.setattr(cursor, "walk_changes", walk)
    act_keeping(project.open_pull({"Till.java": java("Till")}))
    assert [change.commit for change in walked] == [landed.sha]


def test_even_a_failed_training_keeps_the_trackers_data_and_no_mining(
    project, act_keeping, kept, training
):
    def mine():
        for folder in ("trackers", "repositories"):
            (cache_folder() / folder).mkdir(parents=True, exist_ok=True)
            with (cache_folder() / folder / "entry").open("a") as entry:
                entry.write("read;")

    training.meanwhile, training.error = mine, FaultcastError("Too few fixes.")
    for _ in range(2):
        act_keeping(project.schedule())
    files = {path.parent.name: path.read_text() for path in kept.glob("cache/*/*")}
    assert (files, is_sealed(kept)) == ({"trackers": "read;read;"}, True)


@pytest.mark.parametrize(
    ("status", "headers", "blames_permission"),
    [(403, {}, True), (403, {"Retry-After": "9"}, False), (404, {}, False), (500, {}, False)],
)
def test_only_a_refusal_is_blamed_on_a_permission(
    project, github, job, monkeypatch, capsys, status, headers, blames_permission
):
    github.faults.append(Fault("GET", "/caches", status, headers=headers))
    monkeypatch.setattr("sys.argv", ["caching", "restore"])
    with lent_environment(**job(project.open_pull(CART))):
        caching.main()
    assert ("actions: read" in capsys.readouterr().out) == blames_permission
