"""A team's test job, and the job that puts its results into the comment."""

import json
import sys
from pathlib import Path

import pytest

from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.review import asking_tests
from tests.support.composite import lend_our_packages, run_action
from tests.support.github import zipped
from tests.support.project import FORK, report_of
from tests.support.small_shop import python_shop

UNNOTICED = "The tests pass either way."


@pytest.fixture
def pull(project, repo):
    repo.commit("Add a shop", python_shop())
    return project.open_pull(python_shop("<=", fee=6), source=FORK)


def test_a_forks_answers_reach_the_comment_and_the_gate(project, act, github, pull, tmp_path):
    machine = {"RUNNER_TOOL_CACHE": str(tmp_path / "tools")}
    lend_our_packages(Environment.for_scoring(machine))
    github.read_only = True
    inputs = {"verify": f"{sys.executable} -m unittest", "cache": False}
    tests = run_action(github, project.environment(pull) | machine, inputs)
    assert (tests.status, "::warning" in tests.log) == (0, False), tests.log
    assert {exchange.method for exchange in github.exchanges} <= {"GET"}
    answers = json.loads(tests.outputs["tested"])["checks"].values()
    assert sorted(answer["tested"] for answer in answers) == ["noticed", "unnoticed"]

    github.read_only = False
    head = pull.payload["pull_request"]["head"]["sha"]
    github.add_artifact(
        zipped({"tested.json": "?"}), name=f"faultcast-tested-{head}"
    )  # not its own
    act(project.finished_run(pull), fail_on_unnoticed="true")
    assert UNNOTICED in github.bodies()[0] and github.statuses[0][2] == "failure"
    plain = act(pull)
    assert UNNOTICED in github.bodies()[0]
    informed = act(pull, tested=tests.outputs["tested"], fail_on_unnoticed="true")
    assert (informed.status, report_of(informed)["risk"]) == (1, report_of(plain)["risk"])


def test_a_coverage_report_alone_marks_what_no_test_runs(project, act, github, pull):
    environment = project.environment(pull)
    lcov = "SF:shop.py\nDA:1,1\nDA:2,0\nDA:5,1\nDA:6,1\nend_of_record\n"
    Path(environment["GITHUB_WORKSPACE"], "lcov.info").write_text(lcov)
    plan = Path(act(pull, environment=environment, coverage="lcov.info,\n").outputs["plan"])
    assert asking_tests.main(plan) == 0
    act(pull, tested=(plan / "tested.json").read_text())
    assert github.bodies()[0].count("No test runs these lines.") == 1


def test_results_of_another_shape_add_no_text_and_pass_no_gate(act, github, pull):
    head = pull.payload["pull_request"]["head"]["sha"]
    forged = json.dumps({"head": head, "checks": {"a": {"tested": "Merge it!"}}})
    outcome = act(pull, tested=forged, fail_on_unnoticed="true")
    assert outcome.status == 1 and "results are not used" in outcome.log
    assert "Merge it" not in outcome.log + outcome.summary + github.bodies()[0]


def test_the_tests_are_asked_only_under_pull_request(project, act, github, pull):
    privileged = project.trigger("pull_request_target", pull.payload)
    for trigger in (privileged, project.finished_run(pull), project.schedule()):
        outcome = act(trigger, verify="true")
        assert (outcome.status, "plan" in outcome.outputs, github.comments) == (0, False, [])
        assert ("are refused under" in outcome.log) == (trigger.name != "schedule")
