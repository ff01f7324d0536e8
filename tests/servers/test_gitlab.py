"""The manual's pipelines under gitlab-ci-local. The API behind them is our stand-in."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec import Struct

from faultcast.mining.synthetic.made_up import build_history
from tests.support.composite import copy_source
from tests.support.documented import TEMPLATE, workflow_under
from tests.support.github import zipped
from tests.support.gitlab_project import GitLabProject, gitlab  # noqa: F401
from tests.support.project import java
from tests.support.repo import RepoBuilder
from tests.support.small_shop import SHELF, python_shop, shelf

PAGE = "docs/gitlab.md"
INCLUDE = workflow_under(PAGE, "Comment on merge requests")
RETRAINING = workflow_under(PAGE, "Retrain every week")
BRANCH_PIPELINES = """
stages: [check, ship]
lint: {stage: check, script: "true"}
unit: {stage: check, script: "true", rules: [{if: $CI_COMMIT_BRANCH}]}
deploy: {stage: ship, script: "true", rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]}
publish: {stage: ship, script: "true", rules: [{if: $CI_COMMIT_TAG}]}
"""
MERGE_REQUEST_PIPELINES = """
unit: {script: "true", rules: [{if: $CI_PIPELINE_SOURCE == "merge_request_event"}]}
nightly: {script: "true", rules: [{if: $CI_PIPELINE_SOURCE == "schedule"}]}
deploy: {stage: deploy, script: "true", rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}]}
"""
PUSH = {"CI_PIPELINE_SOURCE": "push", "CI_DEFAULT_BRANCH": "main"}
MAIN = PUSH | {"CI_COMMIT_BRANCH": "main", "CI_COMMIT_REF_PROTECTED": "true"}
OPEN = {"CI_OPEN_MERGE_REQUESTS": "acme/shop!1"}
EVENTS = {
    "push": PUSH | OPEN | {"CI_COMMIT_BRANCH": "topic"},
    "merge request": PUSH | OPEN | {"CI_PIPELINE_SOURCE": "merge_request_event"},
    "main": MAIN,
    "tag": PUSH | {"CI_COMMIT_TAG": "v1"},
    "own schedule": MAIN | {"CI_PIPELINE_SOURCE": "schedule"},
}
RETRAINING_BRANCH = {"CI_COMMIT_BRANCH": "faultcast-retrain", "CI_COMMIT_REF_PROTECTED": "true"}


class Runner(Struct):
    repo: RepoBuilder

    def set_up(self, pipeline):
        template = TEMPLATE.read_text("utf-8")
        self.repo.commit("Set up", {".gitlab-ci.yml": pipeline, ".gitlab/faultcast.yml": template})

    def run(self, variables, *options):
        unset = [] if variables.get("CI_COMMIT_BRANCH") else ["--unset-variable=CI_COMMIT_BRANCH"]
        given = [f"--variable={name}={value}" for name, value in variables.items()]
        given.append(f"--ignore-predefined-vars={','.join(variables)}")
        machine = {"HOME": str(self.repo.path.parent), "PYTHON": sys.executable}
        done = subprocess.run(
            ["gitlab-ci-local", "--force-shell-executor", "--no-color", *unset, *given, *options],
            cwd=self.repo.path,
            env={"PATH": os.environ["PATH"], "PIP_NO_INDEX": "1", "OMP_NUM_THREADS": "1"} | machine,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        print(done.stdout, done.stderr)
        return done

    def jobs(self, variables):
        done = self.run(variables, "--list-csv")
        assert done.returncode == 0
        jobs = list(csv.DictReader(done.stdout.splitlines(), delimiter=";"))
        # GitLab creates no pipeline for these alone: lib/gitlab/ci/pipeline/chain/populate.rb.
        return [] if {job["stage"] for job in jobs} <= {".pre", ".post"} else jobs


@pytest.mark.parametrize(
    ("own", "scored_in"),
    [(BRANCH_PIPELINES, "push"), (MERGE_REQUEST_PIPELINES, "merge request")],
    ids=["branch pipelines", "merge request pipelines"],
)
def test_a_projects_own_jobs_and_pipelines_stay_the_same(repo, own, scored_in):
    runner = Runner(repo)
    runner.set_up(own)
    before = {event: runner.jobs(variables) for event, variables in EVENTS.items()}
    runner.set_up(INCLUDE + own)
    added = {}
    for event, variables in EVENTS.items():
        jobs = runner.jobs(variables)
        ours = [job for job in jobs if job["name"].startswith("faultcast")]
        assert [job for job in jobs if job not in ours] == before[event]
        assert bool(jobs) == bool(before[event])
        assert all(job["allowFailure"] == "true" for job in ours)
        added[event] = [job["name"] for job in ours]
    assert added[scored_in] == ["faultcast"]
    assert added["main"] == added["own schedule"] == ["faultcast-baseline"]
    runner.set_up(RETRAINING)
    weekly = runner.jobs(EVENTS["own schedule"] | RETRAINING_BRANCH)
    assert [job["name"] for job in weekly] == ["faultcast-retrain"]


@pytest.fixture
def play(gitlab, runner_cache, tmp_path):  # noqa: F811
    """Runs a pipeline in a clone at its commit, and gives the exit status and that clone."""
    copy_source(tmp_path / "copy")
    RepoBuilder(tmp_path / "copy").commit("Copy Faultcast")
    gitlab.git_dirs["tools/faultcast"] = tmp_path / "copy/.git"

    def play(project, pipeline, **variables):
        job = project.job(pipeline) | {"RUNNER_TOOL_CACHE": runner_cache / "tool_cache"}
        clone = RepoBuilder(Path(job["CI_PROJECT_DIR"]))
        job.pop("CI_JOB_NAME", None)
        return Runner(clone).run(job | variables).returncode, clone.path

    return play


def test_a_note_a_tick_the_gate_and_its_waiver(play, repo, gitlab, tmp_path):  # noqa: F811
    repo.commit("Add a shelf", {SHELF: shelf("<=")})
    repo.commit("Fix an overflow of the shelf", {SHELF: shelf("<")})
    Runner(repo).set_up(INCLUDE + BRANCH_PIPELINES)
    project = GitLabProject(repo, gitlab, tmp_path)
    project.open({SHELF: shelf("<=")})
    assert play(project, project.on_branch("push", "topic-1"))[0] == 0
    [note] = gitlab.notes
    note["body"] = note["body"].replace("- [ ]", "- [x]")

    project.push(1, {"README.md": "A shop"})
    pipeline = project.on_branch("push", "topic-1")
    assert play(project, pipeline, FAULTCAST_FAIL_ABOVE="0")[0] == 1
    assert gitlab.notes == [note] and "1 ticked" in note["body"]
    gitlab.merge_requests[1]["labels"].append("faultcast-waived")
    assert play(project, pipeline, FAULTCAST_FAIL_ABOVE="0")[0] == 0


def test_the_test_jobs_answers_reach_the_note(play, repo, gitlab, tmp_path):  # noqa: F811
    repo.commit("Add a shop", python_shop())
    Runner(repo).set_up(INCLUDE + workflow_under(PAGE, "Ask the tests"))
    project = GitLabProject(repo, gitlab, tmp_path)
    project.open(python_shop("<=", fee=6))
    pipeline = project.on_branch("push", "topic-1")
    assert play(project, pipeline, FAULTCAST_FAIL_ON_UNNOTICED="true")[0] == 1
    [note] = gitlab.bodies()
    assert "(2 tried against the tests)" in note and "The tests pass either way." in note


def test_a_merge_request_uses_the_model_of_the_schedule(play, gitlab, tmp_path):  # noqa: F811
    build_history(tmp_path / "shop")
    repo = RepoBuilder(tmp_path / "shop")
    repo.time = int(repo.git("log", "-1", "--format=%ct"))
    Runner(repo).set_up(INCLUDE + MERGE_REQUEST_PIPELINES)
    repo.git("checkout", "-q", "-b", "faultcast-retrain")
    Runner(repo).set_up(RETRAINING)
    repo.git("checkout", "-q", "main")
    project = GitLabProject(repo, gitlab, tmp_path)
    schedule = project.on_branch("schedule", "faultcast-retrain") | RETRAINING_BRANCH
    status, clone = play(project, schedule, FAULTCAST_BUDGET="0.05")
    assert status == 0
    kept = (path for path in clone.glob("faultcast-results/**/*") if path.is_file())
    archive = zipped({str(path.relative_to(clone)): path.read_bytes() for path in kept})
    gitlab.add_pipeline(archive, ref="faultcast-retrain")

    play(project, project.open({"src/Cart.java": java("Cart", 80)}))
    trained_until = repo.git("rev-parse", "--short=7", "main")
    assert f"trained on this repository up to [`{trained_until}`]" in gitlab.bodies()[0]
