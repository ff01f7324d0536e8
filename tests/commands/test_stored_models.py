"""Models that released versions stored must open in every later one. Never regenerate them."""

import json
from pathlib import Path

import pytest

from bot.scoring import score_range
from mining.made_up import build_history
from models.store import read_manifest

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_format_1_model_opens_whole_and_gives_its_scores(tmp_path):
    build_history(tmp_path / "repo", changes=200)
    model = FIXTURES / "model-format-1"
    report = score_range(tmp_path / "repo", "main~3", "main", model)
    expected = json.loads((FIXTURES / "model-format-1-scores.json").read_text())
    assert report.model.trained_until == read_manifest(model).trained_until
    assert report.model.changes_since == 17
    assert [file.path for file in report.files] == list(expected)
    for file in report.files:
        assert {"risk": file.risk, **file.scores} == pytest.approx(expected[file.path], abs=0.01)
