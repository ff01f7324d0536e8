"""`import faultcast`."""

import json
import subprocess
import sys

import pytest

import faultcast
from faultcast.bot.report.render.formats import render
from faultcast.mining.synthetic.made_up import build_history

MAIN_JOB = """
import os, sys
before = dict(os.environ), sys.path[:], sys.argv[:]
import faultcast
assert not {"numpy", "pydantic", "click"} & sys.modules.keys()
faultcast.mine("repo", out="tables")
faultcast.train("repo", out="model", until="main~9", budget=0.02, device="cpu")
report = faultcast.score("repo", base="main~2", head="main", model="model")
assert (dict(os.environ), sys.path, sys.argv) == before
import bot, mining, models
print(report.model.kind, bot.OWN, mining.OWN, models.OWN)
"""


def test_the_main_job_beside_the_users_own_packages_leaves_the_process_alone(tmp_path):
    build_history(tmp_path / "repo", changes=200)
    for name in ("bot", "mining", "models", "syntax"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text(f"OWN = {name!r}")
    printed = subprocess.check_output([sys.executable, "-c", MAIN_JOB], cwd=tmp_path, text=True)
    assert printed == "trained bot mining models\n"
    assert (tmp_path / "tables/changes.csv").exists()


def test_score_gives_the_commands_report(tmp_path):
    build_history(tmp_path / "repo", changes=30)
    command = [sys.executable, "-m", "faultcast", "score", "repo", "--base=main~2", "--format=json"]
    printed = subprocess.check_output(command, cwd=tmp_path)
    report = faultcast.score(tmp_path / "repo", base="main~2")
    assert json.loads(printed) == json.loads(render(report, "json"))
    assert report.files


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda folder: faultcast.score(folder), "not a git repository"),
        (lambda folder: faultcast.train(folder, budget=-1), "budget of -1"),
        (lambda folder: faultcast.train(folder, profile="huge"), "no profile 'huge'"),
        (lambda folder: faultcast.backtest(folder, out=folder, seed=-1), "seed"),
    ],
)
def test_bad_input_raises_the_one_error(tmp_path, call, cause):
    with pytest.raises(faultcast.FaultcastError, match=cause):
        call(tmp_path)
