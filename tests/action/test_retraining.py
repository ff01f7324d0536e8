"""Which model retraining publishes. test_end_to_end.py does real training."""

import shutil
from pathlib import Path

import pytest

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.folders import BUILTIN, read_manifest
from faultcast.models.training.options import TrainOptions
from tests.support.github import zipped, zipped_folder
from tests.support.project import read_outputs


@pytest.fixture
def last_good(github):
    github.add_artifact(zipped_folder(BUILTIN))


def assert_republished(outputs):
    assert outputs["model"] == "previous"
    assert read_manifest(Path(outputs["model-path"])) == read_manifest(BUILTIN)


def test_a_good_model_replaces_the_last(project, act, training, last_good):
    outcome = act(project.schedule(), profile="full", device="cuda", budget="5", fixes="f.txt")
    assert (outcome.status, outcome.outputs["model"], "::" in outcome.log) == (0, "new", False)
    assert Path(outcome.outputs["model-path"], "manifest.json").read_text() == "new"
    assert "The backtest" in outcome.summary
    source, options = training.asked
    assert options == TrainOptions("full", "cuda", 5)
    assert source.fixes.parts[-2:] == ("workspace", "f.txt")


@pytest.mark.parametrize(
    ("size", "asked", "days"), [(3, "", ""), (30_000_001, "", "15"), (30_000_001, "40", "40")]
)
def test_a_large_model_is_kept_for_fewer_days(project, act, training, size, asked, days):
    training.manifest = "x" * size
    assert act(project.schedule(), retention_days=asked).outputs["retention-days"] == days


def test_every_branch_where_work_may_land_is_fetched(project, act, repo, training):
    repo.commit("Set up", {".faultcast.yml": "branch: stable/2"})
    for name in ("develop", "next", "stable/2", "developer-docs", "topic"):
        repo.git("branch", name)
    act(project.schedule(), checkout="whole")
    assert training.branches == ["develop", "main", "next", "stable/2"]


@pytest.mark.parametrize("error", [FaultcastError("Jira is down."), MemoryError()])
def test_a_failure_is_red_and_publishes_the_last_good_model(
    project, act, training, last_good, error
):
    training.error = error
    outcome = act(project.schedule())
    assert outcome.status == 2
    assert_republished(outcome.outputs)


def test_the_last_good_model_is_named_before_training_starts(project, act, training, last_good):
    training.error = SystemExit()
    environment = project.environment(project.schedule())
    with pytest.raises(SystemExit):
        act(None, environment=environment)
    assert_republished(read_outputs(Path(environment["GITHUB_OUTPUT"])))


def test_a_damaged_or_foreign_model_is_not_the_last_good_one(
    project, act, github, training, last_good
):
    training.error = FaultcastError("Too few fixes.")
    github.add_artifact(zipped({"manifest.json": "damaged"}))
    github.add_artifact(zipped({"manifest.json": "tampered"}), digest="sha256:" + "0" * 64)
    github.add_artifact(zipped({"manifest.json": "a fork's"}), fork=True)
    assert_republished(act(project.schedule()).outputs)


def test_the_last_good_model_may_come_from_another_store(project, act, training, tmp_path):
    training.error = FaultcastError("Too few fixes.")
    shutil.copytree(BUILTIN, tmp_path / "store")
    assert_republished(act(project.schedule(), model_path=str(tmp_path / "store")).outputs)


def test_with_no_good_model_nothing_is_published(project, act, training):
    training.error = FaultcastError("Too few fixes.")
    outcome = act(project.schedule())
    assert "model-path" not in outcome.outputs
    assert "The built-in model stays." in outcome.summary


@pytest.mark.parametrize("error", [FaultcastError("Too few later changes."), MemoryError()])
def test_a_failed_backtest_does_not_hold_the_model_back(project, act, training, error):
    training.backtest_error = error
    outcome = act(project.schedule())
    assert (outcome.status, outcome.outputs["model"]) == (0, "new")
    assert "There is no backtest." in outcome.summary


@pytest.mark.parametrize(
    ("error", "model"), [(None, "new"), (FaultcastError("Too few fixes."), None)]
)
def test_the_forecast_is_published_however_training_went(project, act, training, error, model):
    training.error = error
    outcome = act(project.schedule())
    assert ("Of 5 files at" in outcome.summary, training.forecast_by) == (True, model)
    assert "Coupon.java" in Path(outcome.outputs["forecast-path"]).read_text("utf-8")


def test_a_failed_forecast_holds_nothing_back(project, act, training):
    training.forecast_error = MemoryError()
    outcome = act(project.schedule())
    assert (outcome.status, outcome.outputs["model"]) == (0, "new")
    assert "There is no forecast." in outcome.summary and "The backtest" in outcome.summary


def test_a_run_on_another_branch_is_told_that_nobody_will_use_it(project, act, training):
    trigger = project.trigger("workflow_dispatch", {}, ref="refs/heads/topic")
    assert "Pull requests will ignore this run's model." in act(trigger).summary
