"""action.yml, the code and the docs say the same, and the installer works."""

import re
import subprocess
from pathlib import Path

import pytest

from faultcast.bot.forges.github import install
from faultcast.bot.forges.github.environment import Inputs
from tests.support.composite import ACTION
from tests.support.documented import ROOT

SETUP = (ROOT / "docs/setup.md").read_text("utf-8")


def table(heading):
    section = SETUP.split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `")]
    return {name.strip("` "): [cell.strip() for cell in cells] for name, *cells in rows}


def test_the_docs_list_every_input_and_output():
    assert table("Inputs") == {
        name: [declared["default"] and f"`{declared['default']}`", declared["description"]]
        for name, declared in ACTION["inputs"].items()
    }
    assert table("Outputs") == {n: [o["description"]] for n, o in ACTION["outputs"].items()}


def test_every_input_reaches_the_code_with_the_same_default():
    (step,) = (step for step in ACTION["runs"]["steps"] if step.get("id") == "run")
    names = [name.replace("_", "-") for name in Inputs.model_fields]
    assert {*names, "token", "torch-index"} == ACTION["inputs"].keys()
    variables = {f"INPUT_{name.upper().replace('-', '_')}": name for name in names}
    assert all(step["env"][v] == f"${{{{ inputs.{name} }}}}" for v, name in variables.items())
    defaults = {v: ACTION["inputs"][name]["default"] for v, name in variables.items()}
    assert Inputs.read(defaults) == Inputs()


def test_scoring_installs_no_torch():
    assert not re.search(r"^torch\b", (ROOT / "requirements/score.txt").read_text(), re.MULTILINE)


@pytest.fixture
def plan(tmp_path):
    for folder in ("requirements", *install.PACKAGES):
        (tmp_path / folder).mkdir()
    (tmp_path / "requirements/score.txt").write_text("# nothing\n")
    (tmp_path / "requirements/train.txt").write_text("numpy==2.0\ntorch==2.13.0\n    # via x\n")

    def plan(event, **inputs):
        environ = {"GITHUB_EVENT_NAME": event, "RUNNER_TOOL_CACHE": str(tmp_path / "tools")}
        return install.make_plan(tmp_path, environ | {"INPUT_TORCH_INDEX": "cpu-index"} | inputs)

    return plan


def test_the_installed_python_finds_our_source(plan, tmp_path):
    (tmp_path / "api/__main__.py").write_text("import faultcast.bot.ours")
    (tmp_path / "bot/ours.py").write_text("print('found')")
    install.install(scoring := plan("pull_request"))
    assert subprocess.check_output([scoring.python, "-I", "-m", "faultcast"]) == b"found\n"


def test_what_is_installed_and_when(plan, monkeypatch):
    calls = []

    def pip(_plan, *arguments):
        calls.append([Path(argument).name for argument in arguments])

    monkeypatch.setattr(install, "_pip_install", pip)
    for _ in range(2):
        install.install(plan("pull_request"))
        install.install(plan("schedule"))
        install.install(plan("push", INPUT_MODE="train", INPUT_DEVICE="cuda"))
    assert calls == [
        ["--requirement", "score.txt"],
        ["--no-deps", "--index-url", "cpu-index", "torch==2.13.0"],
        ["--requirement", "train.txt"],
        ["--requirement", "train.txt"],
    ]


@pytest.mark.parametrize("changed", ["requirements/score.txt", "bot/ours.py"])
def test_a_new_release_gets_a_new_environment(plan, tmp_path, changed):
    before = plan("pull_request")
    (tmp_path / changed).write_text("click==8.2\n")
    assert plan("pull_request").folder != before.folder
