"""`train`, and `score` with its model."""

import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import faultcast as api
from faultcast.bot.commands.score import score_range
from faultcast.bot.commands.train import train_repository
from faultcast.bot.workspace.opening import Source
from faultcast.mining.git.process import run_git
from faultcast.mining.support.arrays import read_arrays
from faultcast.mining.synthetic.made_up import build_history
from faultcast.models.storage.folders import BUILTIN, ModelError, read_manifest
from faultcast.models.training.options import TrainOptions

UNTIL = "main~20"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made-up")
    build_history(folder, changes=200)
    return folder


@pytest.fixture(scope="module")
def model(history, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("model")
    before = contents(history)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTCAST_CACHE", str(scratch / "cache"))
        options = TrainOptions(device="cpu", budget=0.03)
        train_repository(Source(history, UNTIL), scratch / "model", options)
    assert contents(history) == before
    return scratch / "model"


def test_the_same_input_gives_the_same_model_and_score_finds_it(history, model, faultcast):
    assert faultcast("train", history, "--until", UNTIL, "--device=cpu", "--budget=0.03").code == 0
    arguments = ("score", history, "--base", "main~5", "--format", "json")
    cached, named = faultcast(*arguments).out, faultcast(*arguments, "--model", model).out
    assert json.loads(cached)["model"]["kind"] == "trained"
    assert cached == named


def test_both_papers_score_each_file_differently(history, model):
    report = score_range(history, "main~5", "main", model)
    assert report.model.changes_since == 15
    for name in ("ldfr", "ada4dp"):
        assert len({file.scores[name] for file in report.files}) == len(report.files) > 3


def test_a_model_holds_no_pickle_and_no_author(model):
    files = contents(model)
    assert {path.suffix for path in files if path.name != ".lock"} == {".json", ".npz", ".onnx"}
    unpacked = b"".join(
        b"".join(map(np.ndarray.tobytes, read_arrays(path).values()))
        if path.suffix == ".npz"
        else content
        for path, content in files.items()
    ).replace(b"\0", b"")  # numpy pads each character of a string
    assert b"OrderParser.java" in unpacked
    assert not re.search(rb"example\.com|dev\d|Extend Order|out of bounds", unpacked)
    manifest = read_manifest(model)
    assert manifest.ranker in ("built-in", *manifest.candidates)


def test_a_forecast_that_did_not_win_is_the_built_in_one(history, model):
    assert read_manifest(model).forecast == "built-in"
    trained, builtin = (api.forecast(history, model=folder) for folder in (model, BUILTIN))
    assert [file.risk for file in trained.files] == [file.risk for file in builtin.files]


def test_scoring_imports_no_training_library(history, model):
    script = (
        "import sys, faultcast;"
        "faultcast.score(sys.argv[1], base='main~1', head='main', model=sys.argv[2]);"
        "print({'torch', 'sklearn', 'scipy', 'transformers'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, history, model]) == b"set()\n"


def test_a_change_from_before_the_model_is_scored_from_its_own_base(history, model):
    report = score_range(history, "main~41", "main~40", model)
    changed = run_git(history, "diff", "--name-only", "main~41", "main~40").decode().split()
    assert (report.model.changes_since, sorted(f.path for f in report.files)) == (0, changed)


def test_a_model_of_another_history_is_refused(repo, model):
    repo.commit("Start", {"A.java": "class A {}\n"})
    with pytest.raises(ModelError, match="trained on another repository"):
        score_range(repo.path, "HEAD", "HEAD", model)


def no_repository(repo, history):
    shutil.rmtree(repo.path / ".git")
    return [repo.path]


def shallow(repo, history):
    repo.git("clone", "-q", "--depth=3", f"file://{history}", "shallow")
    return [repo.path / "shallow"]


def no_code(repo, history):
    repo.commit("Start", {"notes.txt": "None yet\n"})
    return [repo.path]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (no_repository, "is not a git repository"),
        (lambda repo, history: [history, "--until", "nowhere"], "'nowhere' names no commit"),
        (shallow, "is a shallow clone"),
        (no_code, "has no production code"),
        (lambda repo, history: [history, "--until", "main~190"], "Too few fixes to train on"),
    ],
)
def test_bad_input_gets_one_message_and_the_old_model_stays(
    repo, history, model, faultcast, arguments, cause
):
    before = contents(model)
    code, out, err = faultcast("train", *arguments(repo, history), "--out", model)
    [message] = [line for line in err.splitlines() if line.startswith("Error: ")]
    assert (code, out) == (2, "")
    assert cause in message
    assert "Traceback" not in err
    assert contents(model) == before


def test_the_demo_says_that_its_history_is_made_up_and_scores_it(faultcast, monkeypatch):
    monkeypatch.setattr(
        "faultcast.bot.commands.demo._OPTIONS", TrainOptions(device="cpu", budget=0.03)
    )
    code, out, _ = faultcast("demo")
    assert code == 0
    assert out.startswith("This history is made up")
    assert "1. src/main/java/madeup/invoice/InvoiceStore.java" in out
