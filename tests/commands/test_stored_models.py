"""Models that released versions stored must open in every later one. Never regenerate them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import faultcast
from faultcast.mining.features import table
from faultcast.mining.history.state import History
from faultcast.mining.support.arrays import read_arrays
from faultcast.mining.synthetic.made_up import build_history
from faultcast.models.forecast.forecaster import Forecaster
from faultcast.models.scorers.registry import SCORERS
from faultcast.models.scoring import assessment
from faultcast.models.storage.folders import ModelError, read_manifest, write_model
from faultcast.models.storage.loading import load_model

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL = FIXTURES / "model-format-1"
FORMAT_2 = FIXTURES / "model-format-2"
EXPECTED = json.loads((FIXTURES / "model-format-1-scores.json").read_text())


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    build_history(folder := tmp_path_factory.mktemp("made-up"), changes=200)
    return folder


def check_scores(repo):
    report = faultcast.score(repo, base="main~3", head="main", model=MODEL)
    assert report.model.trained_until == read_manifest(MODEL).trained_until
    assert report.model.changes_since == 17
    assert [file.path for file in report.files] == list(EXPECTED)
    for file in report.files:
        assert {"risk": file.risk, **file.scores} == pytest.approx(EXPECTED[file.path], abs=1e-4)


def test_a_format_1_model_opens_whole_and_gives_its_scores(made_up):
    check_scores(made_up)


def test_a_format_2_model_gives_the_scores_that_its_release_gave(made_up):
    expected = json.loads((FIXTURES / "model-format-2-scores.json").read_text())
    report = faultcast.score(made_up, base="main~3", head="main", model=FORMAT_2)
    assert (report.risk, report.usual_risk) == pytest.approx(expected["change"], abs=1e-4)
    assert [file.path for file in report.files] == list(expected["files"])
    for file in report.files:
        scores = {"risk": file.risk, **file.scores}
        assert scores == pytest.approx(expected["files"][file.path], abs=1e-4)
    forecast = faultcast.forecast(made_up, model=FORMAT_2)
    risks = {file.path: file.risk for file in forecast.files}
    assert risks == pytest.approx(expected["forecast"], abs=1e-4)


def test_a_stored_forecaster_ignores_a_scorer_that_was_added_later(monkeypatch):
    monkeypatch.setitem(SCORERS, "third", "A third scorer")
    stored = load_model(FORMAT_2).parts.arrays("forecaster.npz")
    assert Forecaster.from_arrays(stored).scorers == ["ldfr", "ada4dp"]


def test_it_still_does_once_a_feature_is_added(made_up, monkeypatch):
    for name, column in list(table.COLUMN.items()):
        monkeypatch.setitem(table.COLUMN, name, column + 1)
    monkeypatch.setitem(table.COLUMN, "new_first_feature", 0)
    shifted = dict(table.COLUMN)

    def wider_rows(*given):
        with monkeypatch.context() as patch:
            patch.setattr(table, "COLUMN", {name: at - 1 for name, at in shifted.items()})
            return np.insert(table.feature_rows(*given), 0, 99, axis=1)

    monkeypatch.setattr(assessment, "feature_rows", wider_rows)
    check_scores(made_up)


def test_its_labels_survive_the_migration():
    stored = read_arrays(MODEL / read_manifest(MODEL).parts / "summary.npz")
    history = History.from_arrays(load_model(MODEL).trained.history)
    assert history.changes.is_fix == stored["ChangeTable"][3].tolist()
    assert history.edits.fixed_by == stored["TouchTable"][5].tolist()
    assert any(history.changes.is_fix)


def test_scoring_leaves_an_open_model_as_it_was(made_up, monkeypatch):
    model = load_model(MODEL)
    monkeypatch.setattr("faultcast.bot.commands.score.load_model", lambda _: model)
    check_scores(made_up)
    faultcast.score(made_up, base="main~1", head="main")
    check_scores(made_up)


@pytest.mark.parametrize("name", ["ranker.npz", "snapshot.npz", "summary.npz", "ldfr.npz"])
@pytest.mark.parametrize("keep", [0, 10, 2000])
def test_a_file_that_was_stored_cut_short_names_the_remedy(tmp_path, name, keep):
    def write_parts(parts):
        manifest = read_manifest(MODEL)
        shutil.copytree(MODEL / manifest.parts, parts, dirs_exist_ok=True)
        (parts / name).write_bytes((parts / name).read_bytes()[:keep])
        return manifest

    write_model(tmp_path, write_parts)
    with pytest.raises(ModelError, match="Train it again"):
        load_model(tmp_path)
