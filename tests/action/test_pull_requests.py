"""Which change is scored, with real git and the built-in model."""

import os
import shutil
from functools import partial
from pathlib import Path

import pytest

from faultcast.mining.git.process import run_git
from faultcast.mining.support.errors import FaultcastError
from tests.support.github import REPOSITORY, TOKEN, Fault
from tests.support.project import FORK, Project, java, report_of, scored_paths
from tests.support.repo import RepoBuilder

CART = {"src/Cart.java": java("Cart", 5)}
TAX = {"src/Tax.java": java("Tax", 4)}


def head(trigger):
    return trigger.payload["pull_request"]["head"]["sha"]


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("checkout", ["shallow", "whole", None])
def test_any_checkout_gives_a_comment_and_is_left_as_it_was(project, act, github, checkout):
    trigger = project.open_pull(CART)
    environment = project.environment(trigger, checkout)
    before = snapshot(environment["GITHUB_WORKSPACE"])
    outcome = act(trigger, environment=environment)
    (body,) = github.bodies()
    assert f"{github.url}/{REPOSITORY}/commit/{head(trigger)}" in body
    assert (outcome.status, scored_paths(outcome)) == (0, ["src/Cart.java"])
    assert float(outcome.outputs["risk"]) == round(report_of(outcome)["risk"], 4)
    assert outcome.outputs["level"] == report_of(outcome)["level"]
    assert "`Cart.java`" in outcome.summary
    assert snapshot(environment["GITHUB_WORKSPACE"]) == before
    assert len([*Path(environment["RUNNER_TEMP"]).iterdir()]) == 1  # only the results


def test_a_force_push_updates_the_comment_and_the_overtaken_run_does_not(project, act, github):
    first = project.open_pull(CART)
    act(first)
    slow = project.push(1, {"src/Cart.java": java("Cart", 6)})
    forced = project.push(1, TAX, start="main")
    assert scored_paths(act(slow)) == ["src/Cart.java"]
    assert head(first) in github.bodies()[0]
    assert scored_paths(act(forced)) == ["src/Tax.java"]
    act(slow)
    (body,) = github.bodies()
    assert head(forced) in body


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_a_stale_base_brings_in_no_one_elses_files(project, act, repo, event):
    stale = repo.git("rev-parse", "main")
    fresh = repo.commit("Someone else's change", TAX)
    trigger = project.open_pull(CART)
    trigger.name, trigger.payload["pull_request"]["base"]["sha"] = event, stale
    outcome = act(trigger)
    assert (scored_paths(outcome), report_of(outcome)["base"]) == (["src/Cart.java"], fresh)


def test_a_run_started_again_after_the_merge_still_scores_the_change(project, act, repo, github):
    trigger = project.open_pull(CART)
    repo.merge(head(trigger))
    github.pulls[1]["state"] = "closed"
    assert (scored_paths(act(trigger)), github.comments) == (["src/Cart.java"], [])


def test_a_lost_test_merge_leaves_the_base_branch(project, act):
    trigger = project.open_pull(CART)
    trigger.sha = "1" * 40
    assert scored_paths(act(trigger, checkout=None)) == ["src/Cart.java"]


def test_a_stacked_pull_request_is_scored_against_its_own_base(project, act):
    project.open_pull(CART)
    assert scored_paths(act(project.open_pull(TAX, base="topic-1"))) == ["src/Tax.java"]


def test_settings_come_from_the_base_branch(project, act, repo):
    repo.git("checkout", "-q", "-b", "release/1.x")
    repo.commit("Set up", {".github/faultcast.yml": "exclude: [src/Tax.java]"})
    files = CART | TAX | {".github/faultcast.yml": "exclude: [src/Cart.java]"}
    assert scored_paths(act(project.open_pull(files, base="release/1.x"))) == ["src/Cart.java"]


def test_a_checkout_of_the_fork_does_not_decide_the_base(project, act):
    trigger = project.open_pull(CART, source=FORK)
    trigger.name = "pull_request_target"
    environment = project.environment(trigger, "whole")
    workspace = Path(environment["GITHUB_WORKSPACE"])
    run_git(workspace, "update-ref", "refs/remotes/origin/main", head(trigger))
    assert scored_paths(act(trigger, environment=environment)) == ["src/Cart.java"]


def test_no_code_gives_no_new_comment_but_corrects_an_old_one(project, act, github):
    outcome = act(project.open_pull({"README.md": "New"}))
    assert (github.comments, "code to score" in outcome.summary) == ([], True)
    act(project.push(1, CART))
    act(project.push(1, {"README.md": "Newer"}, start="main"))
    (body,) = github.bodies()
    assert "code to score" in body


def test_a_fork_gets_a_summary_and_then_a_comment(project, act, github):
    trigger = project.open_pull(CART, source=FORK)
    github.read_only = True
    outcome = act(trigger)
    assert (outcome.status, github.comments, "::warning" in outcome.log) == (0, [], False)
    assert "`Cart.java`" in outcome.summary and "a run from a fork is read-only" in outcome.summary
    github.read_only = False
    act(project.finished_run(trigger))
    assert head(trigger) in github.bodies()[0]


def test_a_finished_run_puts_the_gate_on_the_pull_requests_commit(project, act, github, verdict):
    trigger = project.open_pull(CART, source=FORK)
    follow = partial(act, project.finished_run(trigger), checkout=None)
    verdict()  # 41%
    assert [follow(fail_above=limit).status for limit in ("", "0.5", "0.4")] == [0, 0, 0]
    verdict(FaultcastError("Broken."))
    assert follow(fail_above="0.5").status == 2
    states = ("success", "failure", "error")
    assert github.statuses == [(head(trigger), "Faultcast gate", state) for state in states]


def test_a_merge_queues_entry_gets_the_gates_status_too(project, act, github):
    trigger = project.finished_run(project.open_pull(CART))
    trigger.payload["workflow_run"] |= {"event": "merge_group", "head_sha": "e" * 40}
    assert act(trigger, fail_above="0").status == 0
    assert (github.statuses, github.comments) == ([("e" * 40, "Faultcast gate", "success")], [])


def test_a_gate_that_cannot_reach_the_pull_request_says_so(project, act, github, verdict):
    verdict()
    github.faults.append(Fault("POST", "/statuses/{sha}", 403))
    outcome = act(project.finished_run(project.open_pull(CART)), fail_above="0.4")
    assert (outcome.status, "statuses: write" in outcome.log) == (1, True)


@pytest.mark.parametrize("checkout", ["whole", None])
def test_a_sha256_repository(project, act, github, tmp_path, checkout):
    repo = RepoBuilder(tmp_path / "sha256", "--object-format=sha256")
    repo.commit("Start", TAX)
    project = Project(repo, github, tmp_path / "jobs")
    trigger = project.open_pull(CART)
    outcome = act(trigger, environment=project.environment(trigger, checkout))
    assert (scored_paths(outcome), head(trigger) in github.bodies()[0]) == (["src/Cart.java"], True)
    created = {"before": "0" * 64, "after": head(trigger)}
    pushed = project.environment(project.trigger("push", created), checkout)
    assert scored_paths(act(None, environment=pushed)) == ["src/Cart.java"]


@pytest.mark.parametrize(
    ("checkout", "hash_name"), [("whole", "sha1"), (None, "sha1"), ("shallow", "sha256")]
)
def test_scoring_and_a_release_work_with_the_defaults_of_git_3(
    act, github, tmp_path, monkeypatch, checkout, hash_name
):
    repo = RepoBuilder(tmp_path / "three", f"--object-format={hash_name}")
    repo.git("tag", "v1", repo.commit("Start", {"src/Tax.java": java("Tax")}))
    repo.git("tag", "v2", repo.commit("Grow", TAX))
    project = Project(repo, github, tmp_path / "jobs")
    release = project.trigger("release", {"action": "published"}, ref="refs/tags/v2")
    jobs = [project.environment(it, checkout) for it in (project.open_pull(CART), release)]
    git = tmp_path / "bin/git"
    git.parent.mkdir()
    defaults = f"GIT_DEFAULT_HASH=sha256 exec {shutil.which('git')} -c safe.bareRepository=explicit"
    git.write_text(f'#!/bin/sh\n{defaults} "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent), prepend=os.pathsep)
    scored, released = (act(None, environment=job) for job in jobs)
    assert (scored_paths(scored), len(github.comments)) == (["src/Cart.java"], 1)
    assert "changed since `v1`" in released.summary and "as it is" not in scored.log


def test_a_finished_run_must_match_the_commit_and_the_fork(project, act, github):
    old = project.open_pull(CART, source=FORK)
    namesake = project.finished_run(project.push(1, TAX))
    namesake.payload["workflow_run"]["head_repository"]["full_name"] = "visitor/other"
    for trigger in (project.finished_run(old), namesake):
        assert "No open pull request" in act(trigger).summary
    assert github.comments == []


def test_a_merge_queue_gets_a_summary_and_no_gate(project, act, repo, github):
    merge = project.open_pull(CART).sha
    group = {"base_sha": repo.git("rev-parse", "main"), "head_sha": merge}
    trigger = project.trigger("merge_group", {"action": "checks_requested", "merge_group": group})
    outcome = act(trigger, fail_above="0")
    assert (outcome.status, scored_paths(outcome), github.comments) == (0, ["src/Cart.java"], [])


def test_a_push_is_scored_from_before_or_from_the_default_branch(project, act, repo):
    before, after = repo.git("rev-parse", "main"), repo.commit("Direct", TAX)
    pushed = project.trigger("push", {"before": before, "after": after})
    assert scored_paths(act(pushed)) == ["src/Tax.java"]
    topic = head(project.open_pull(CART))
    created = {"before": "0" * 40, "after": topic}
    outcome = act(project.trigger("push", created, topic, "refs/heads/topic-1"))
    assert scored_paths(outcome) == ["src/Cart.java"]


def test_other_events_and_closed_pull_requests_do_nothing(project, act, github):
    closed = project.open_pull(CART)
    closed.payload["pull_request"]["state"] = "closed"
    for trigger in (closed, project.trigger("fork", {})):
        outcome = act(trigger, checkout=None, fail_above="0")
        assert (outcome.status, "Faultcast did nothing" in outcome.summary) == (0, True)
    assert github.exchanges == []


def test_a_failed_fetch_is_tried_again(project, act, github, waits):
    github.faults.append(Fault("GET", "/git", 502, times=2))
    assert (scored_paths(act(project.open_pull(CART))), waits) == (["src/Cart.java"], [1, 2])


def test_a_whole_checkout_is_enough_when_git_is_down(project, act, github):
    github.faults.append(Fault("GET", "/git", 502, times=99))
    trigger = project.open_pull(CART)
    assert scored_paths(act(trigger, "whole")) == ["src/Cart.java"]
    outcome = act(trigger, "shallow")
    assert (outcome.status, "contents: read" in outcome.log) == (0, True)
    assert TOKEN not in outcome.log + outcome.summary


def test_git_takes_the_token_to_no_other_host(project, act, github):
    elsewhere = {"Location": f"{github.storage_url}/1/info/refs?service=git-upload-pack"}
    github.faults.append(Fault("GET", "/git", 302, headers=elsewhere, times=99))
    assert "could not be fetched" in act(project.open_pull(CART)).summary
    assert github.storage_logins == []


def test_a_path_starts_no_command_and_mentions_nobody(project, act, github):
    path = "src/x\n::error::##[error]@octocat.java"
    outcome = act(project.open_pull({path: java("X", 9)}))
    assert scored_paths(outcome) == [path]
    assert "::error" not in outcome.log
    assert "`x\\n::error::##[error]@octocat.java`" in outcome.summary
    assert "Ask" not in outcome.summary + github.bodies()[0]
