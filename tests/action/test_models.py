"""Which model scores a pull request. Made-up manifests show which one was picked."""

from pathlib import Path

import pytest

from tests.support.github import Fault, zipped
from tests.support.project import java

CART = {"src/Cart.java": java("Cart", 5)}
ARCHIVE = zipped({"manifest.json": "from an artifact"})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"fork": True, "event": "pull_request"}, "no trained one was found"),
        ({"event": "workflow_run"}, "no trained one was found"),
        ({"digest": "sha256:" + "0" * 64}, "it does not match its digest"),
        ({"expired": True}, "it has expired"),
    ],
)
def test_an_untrusted_artifact_is_never_opened(project, act, github, manifests_used, fields, cause):
    github.add_artifact(ARCHIVE, **fields)
    outcome = act(project.open_pull(CART))
    assert (manifests_used, outcome.outputs["model"]) == ([None], "builtin")
    assert "Used the built-in model, because" in github.bodies()[0]
    assert cause in github.bodies()[0]


def test_a_damaged_model_falls_back(project, act, github, manifests_used):
    github.add_artifact(ARCHIVE)
    assert act(project.open_pull(CART), fail_above="1").status == 0
    assert manifests_used == ["from an artifact", None]
    assert "the trained one is damaged" in github.bodies()[0]


@pytest.mark.parametrize(("status", "cause"), [(403, "actions: read"), (500, "answered 500")])
def test_artifacts_out_of_reach_fall_back(project, act, github, status, cause):
    github.faults.append(Fault("GET", "/actions/artifacts", status, times=9))
    act(project.open_pull(CART))
    assert cause in github.bodies()[0]


@pytest.mark.parametrize("place", ["RUNNER_TEMP", "GITHUB_WORKSPACE"])
def test_model_path_serves_a_download(project, act, github, manifests_used, place):
    github.add_artifact(ARCHIVE)
    trigger = project.open_pull(CART)
    environment = project.environment(trigger)
    folder = Path(environment[place], "model")
    folder.mkdir()
    (folder / "manifest.json").write_text("from a store")
    act(trigger, environment=environment, model_path=str(folder))
    assert manifests_used[0] == "from a store"


@pytest.mark.parametrize("change", ["from the pull request", None])
def test_a_committed_model_comes_from_the_base(project, act, repo, manifests_used, change):
    repo.commit("Add the model", {"ci/model/manifest.json": "from the base"})
    act(project.open_pull(CART | {"ci/model/manifest.json": change}), model_path="./ci/model/")
    assert manifests_used[0] == "from the base"


def test_a_pull_request_cannot_supply_the_model(project, act, github, manifests_used):
    trigger = project.open_pull(CART | {"model/manifest.json": "from the pull request"})
    act(trigger, model_path="model")
    linked = project.environment(trigger)
    Path(linked["GITHUB_WORKSPACE"], "link").symlink_to("model")
    act(trigger, environment=linked, model_path="link")
    nested = project.environment(trigger)
    nested["GITHUB_WORKSPACE"] = str(Path(nested["GITHUB_WORKSPACE"]).parent)
    act(trigger, environment=nested, model_path="workspace/model")
    assert manifests_used == [None] * 3
    assert "is not on the base branch" in github.bodies()[0]


def test_an_empty_model_path_falls_back(project, act, github):
    act(project.open_pull(CART), model_path="nowhere")
    assert "the model path holds no model" in github.bodies()[0]
