"""Which model scores a merge request, and which one retraining leaves."""

import pytest

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.folders import BUILTIN, read_manifest
from faultcast.models.training.options import TrainOptions
from tests.support.github import Fault, zipped
from tests.support.project import java

CART = {"src/Cart.java": java("Cart", 5)}


def archive(manifest, **more):
    model = {"faultcast-results/model/": "", "faultcast-results/model/manifest.json": manifest}
    return zipped(model | {"faultcast-results/backtest/report.html": ""} | more)


def test_only_the_default_branchs_scheduled_retraining_is_trusted(
    project, job, gitlab, manifests_used
):
    gitlab.add_pipeline(archive("older"))
    gitlab.add_pipeline(archive("ours"), status="failed")
    gitlab.add_pipeline(None)  # still running, or expired
    gitlab.add_pipeline(archive("another job's"), name="nightly")
    gitlab.add_pipeline(archive("a tag's"), tag=True)
    gitlab.add_pipeline(archive("a branch's"), ref="topic")
    gitlab.add_pipeline(archive("a merge request's"), source="merge_request_event")
    job(project.open(CART))
    assert (manifests_used, gitlab.storage_logins) == (["ours", None], [])
    assert "the trained one is damaged" in gitlab.bodies()[0]


@pytest.mark.parametrize(("is_protected", "used"), [(True, "its own"), (False, "main's")])
def test_the_retraining_branch_is_trusted_only_if_it_is_protected(
    project, job, gitlab, manifests_used, is_protected, used
):
    gitlab.protects_retraining = is_protected
    gitlab.add_pipeline(archive("main's"))
    gitlab.add_pipeline(archive("its own"), ref="faultcast-retrain")
    job(project.open(CART))
    assert manifests_used[0] == used


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"faultcast-results/backtest/report.html": ""}), "retraining has published none"),
        (archive("", **{"faultcast-results/model/../../x": ""}), "files that no model has"),
        (archive("")[:-30], "cannot be unpacked"),
    ],
    ids=["empty", "escaping", "cut"],
)
def test_a_bad_artifact_is_never_opened(project, job, gitlab, manifests_used, content, cause):
    gitlab.add_pipeline(content)
    job(project.open(CART))
    assert (manifests_used, cause in gitlab.bodies()[0]) == ([None], True)


@pytest.mark.parametrize(("status", "cause"), [(401, "GITLAB_TOKEN"), (500, "answered 500")])
def test_pipelines_out_of_reach_fall_back(project, job, gitlab, status, cause):
    gitlab.faults.append(Fault("GET", "/pipelines", status, times=9))
    assert job(project.open(CART)).report["model"]["kind"] == "builtin"
    assert cause in gitlab.bodies()[0]


def test_a_committed_model_comes_from_the_target_branch(project, job, repo, manifests_used):
    repo.commit("Add the model", {"ci/model/manifest.json": "from the target"})
    job(project.open(CART | {"ci/model/manifest.json": "mine"}), depth=1, model_path="ci/model")
    assert manifests_used[0] == "from the target"


@pytest.fixture
def last_good(gitlab):
    files = [path for path in BUILTIN.rglob("*") if path.is_file()]
    names = {f"faultcast-results/model/{it.relative_to(BUILTIN).as_posix()}": it for it in files}
    gitlab.add_pipeline(zipped({name: file.read_bytes() for name, file in names.items()}))


def test_a_good_model_replaces_the_last(project, job, repo, training, last_good):
    repo.git("branch", "develop")
    outcome = job(project.on_branch("schedule"), depth=1, budget="5")
    assert (outcome.status, "Warning" in outcome.log) == (0, False)
    assert [(it.name, it.read_text()) for it in outcome.results.glob("model/*")] == [
        ("manifest.json", "new")
    ]
    assert "Of 5 files" in outcome.log and (outcome.results / "faultcast-forecast.html").is_file()
    assert (training.asked[1], training.branches) == (
        TrainOptions(None, "cpu", 5),
        ["develop", "main"],
    )


def test_a_failure_leaves_the_last_good_model(project, job, training, last_good):
    training.error = FaultcastError("Jira is down.")
    outcome = job(project.on_branch("schedule"))
    assert (outcome.status, "The last good model stays." in outcome.log) == (2, True)
    assert read_manifest(outcome.results / "model") == read_manifest(BUILTIN)


def test_a_job_that_nobody_will_look_for_is_told(project, job, training):
    assert "will not find this job's model" in job(project.on_branch("web"), mode="train").log
