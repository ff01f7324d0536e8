"""action.yml's own steps, with the documented workflows' inputs, from retraining to a fork."""

import shutil
from pathlib import Path
from random import Random

import pytest
import yaml

from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.review.forecasting import PAGE
from faultcast.mining.synthetic.made_up import build_history
from tests.support.composite import expand, lend_our_packages, run_action, run_shell
from tests.support.documented import ROOT, documented_workflows
from tests.support.github import TOKEN
from tests.support.project import FORK, Project, java, report_of
from tests.support.repo import RepoBuilder

SHADOWS = dict.fromkeys(
    ["faultcast/__init__.py", "json.py"], "raise SystemExit('the checkout ran')"
)
NO_INDEX = {"PIP_NO_INDEX": "1"}


@pytest.fixture(scope="module")
def tool_cache(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("tools"))
    lend_our_packages(Environment.for_scoring({"RUNNER_TOOL_CACHE": folder}))
    lend_our_packages(Environment.for_training({"RUNNER_TOOL_CACHE": folder}, "cpu", ""))
    return folder


def inputs_of(workflow, trigger):
    document = yaml.safe_load(documented_workflows()[workflow])
    assert trigger.name in document[True]  # YAML reads the key `on` as true
    ((step,),) = (job["steps"] for job in document["jobs"].values())
    return step.get("with", {})


def test_retrain_publish_open_push_and_fork(github, tmp_path, tool_cache):
    build_history(tmp_path / "shop")
    repo = RepoBuilder(tmp_path / "shop")
    repo.time = int(repo.git("log", "-1", "--format=%ct"))
    project = Project(repo, github, tmp_path)

    def play(workflow, trigger, **inputs):
        environment = project.environment(trigger) | {"RUNNER_TOOL_CACHE": tool_cache}
        outcome = run_action(github, environment, inputs_of(workflow, trigger) | inputs)
        assert (outcome.status, "::warning" in outcome.log) == (0, False), outcome.log
        assert TOKEN not in outcome.log + outcome.summary
        return outcome

    training = play("retraining-1", project.schedule(), budget="0.05")
    published = [it["name"].removeprefix("faultcast-") for it in github.artifacts]
    assert published == ["model", "backtest", "forecast.html"]
    assert "Of 24 files at" in training.summary and "by the trained model" in training.summary
    assert [entry["key"].split("-")[1] for entry in github.caches] == ["score", "kept"]
    assert (training.outputs["model"], "AUC" in training.summary) == ("new", True)

    opened = play("setup-1", project.open_pull({"src/Cart.java": java("Cart", 30)} | SHADOWS))
    report = report_of(opened)
    assert report["model"]["trained_until"] == repo.git("rev-parse", "main")
    assert report["files"][0]["scores"].keys() == {"ldfr", "ada4dp"}
    (comment,) = github.comments
    assert report["head"] in comment["body"] and "built-in" not in comment["body"]

    pushed = play("setup-1", project.push(1, {"src/Tax.java": java("Tax", 3)}))
    assert pushed.outputs["comment-url"] == opened.outputs["comment-url"]
    assert report_of(pushed)["head"] in comment["body"] and report["head"] not in comment["body"]

    from_fork = project.open_pull({"src/Till.java": java("Till", 8)}, source=FORK)
    github.read_only = True
    assert "`Till.java`" in play("setup-1", from_fork).summary
    assert len(github.comments) == 1
    github.read_only = False
    followed = play("setup-3", project.finished_run(from_fork))
    assert followed.outputs["model"] == "trained"
    assert [c["issue_url"].rpartition("/")[2] for c in github.comments] == ["1", "2"]
    assert github.storage_logins == [None] * 4


def test_the_gate_fails_the_job_and_the_outputs_are_still_set(project, github, tool_cache):
    trigger = project.open_pull({"src/Cart.java": java("Cart", 30)})
    environment = project.environment(trigger) | {"RUNNER_TOOL_CACHE": tool_cache}
    outcome = run_action(github, environment, inputs_of("setup-4", trigger) | {"fail-above": 0})
    assert (outcome.status, outcome.outputs["level"]) == (1, report_of(outcome)["level"])


def test_the_workflow_for_releases_publishes_the_page(project, repo, github, tool_cache):
    repo.git("tag", "v1.0", "HEAD^")
    repo.git("tag", "v1.1")
    trigger = project.trigger("push", {"deleted": False}, ref="refs/tags/v1.1")
    environment = project.environment(trigger, None) | {"RUNNER_TOOL_CACHE": tool_cache}
    outcome = run_action(github, environment, inputs_of("setup-5", trigger))
    assert (outcome.status, "changed since `v1.0`" in outcome.summary) == (0, True), outcome.log
    assert ([it["name"] for it in github.artifacts], github.caches) == ([PAGE], [])


def test_a_hosted_runner_starts_from_what_a_push_left(project, github, tmp_path):
    """Every job has the same paths, and finds nothing in them."""
    machine = {"RUNNER_TEMP": str(tmp_path / "m/temp"), "RUNNER_TOOL_CACHE": str(tmp_path / "m/tc")}

    def play(trigger, is_installed=False):
        shutil.rmtree(tmp_path / "m", ignore_errors=True)
        Path(machine["RUNNER_TEMP"]).mkdir(parents=True)
        if is_installed:
            lend_our_packages(Environment.for_scoring(machine))
        github.git_bytes = 0
        environment = project.environment(trigger, None) | machine | NO_INDEX
        outcome = run_action(github, environment, inputs_of("setup-1", trigger))
        assert "::warning" not in outcome.log, outcome.log
        return github.git_bytes

    cold = play(project.push_to_main({"noise.bin": Random(0).randbytes(200_000)}), True)
    saved = list(github.caches)
    warm = play(project.open_pull({"src/Cart.java": java("Cart", 30)}))
    assert (len(saved), github.restored, github.caches) == (2, saved, saved)
    assert (len(github.comments), warm < 0.05 * cold) == (1, True)


def test_the_workflow_with_no_nested_action_comments(project, github, tool_cache):
    """For a server or runner that cannot resolve them, and for a copy that is not shared."""
    document = yaml.safe_load(documented_workflows()["setup-6"])
    checkout, step = document["jobs"]["score"]["steps"]
    trigger = project.open_pull({"src/Cart.java": java("Cart", 30)})
    environment = project.environment(trigger, None) | {"RUNNER_TOOL_CACHE": tool_cache}
    contexts = {"github.token": environment.pop("GITHUB_TOKEN")}
    environment |= {name: expand(value, contexts) for name, value in step["env"].items()}
    workspace = Path(environment["GITHUB_WORKSPACE"])
    (workspace / checkout["with"]["path"]).symlink_to(ROOT)
    done = run_shell(step["run"], workspace, environment)
    assert (done.returncode, len(github.comments)) == (0, 1), done.stdout


@pytest.mark.parametrize(
    ("inputs", "status"), [({}, 0), ({"fail-above": 0.5}, 2), ({"mode": "train"}, 2)]
)
def test_a_failed_install_is_red_only_under_a_gate_or_in_training(
    project, github, tmp_path, inputs, status
):
    (tmp_path / "tools").write_text("no folder")
    environment = project.environment(project.open_pull({"README.md": "New"}), checkout=None)
    environment["RUNNER_TOOL_CACHE"] = str(tmp_path / "tools")
    outcome = run_action(github, environment, inputs | {"cache": False})
    assert (outcome.status, "could not be installed" in outcome.summary) == (status, True)
