"""action.yml, the code and the docs say the same."""

import re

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
    assert {*names, "token", "torch-index", "cache"} == ACTION["inputs"].keys()
    variables = {f"INPUT_{name.upper().replace('-', '_')}": name for name in names}
    assert all(step["env"][v] == f"${{{{ inputs.{name} }}}}" for v, name in variables.items())
    defaults = {v: ACTION["inputs"][name]["default"] for v, name in variables.items()}
    assert Inputs.read(defaults) == Inputs()


def test_scoring_installs_no_torch():
    assert not re.search(r"^torch\b", (ROOT / "requirements/score.txt").read_text(), re.MULTILINE)


def test_it_uses_only_githubs_own_actions_so_that_an_allow_list_lets_it_run():
    used = {step["uses"].partition("@")[0] for step in ACTION["runs"]["steps"] if "uses" in step}
    assert used == {"actions/cache/restore", "actions/cache/save", "actions/upload-artifact"}


def test_every_upload_is_told_how_long_to_keep():
    uploads = [step for step in ACTION["runs"]["steps"] if "upload" in step.get("uses", "")]
    results, *published = (step["with"]["retention-days"] for step in uploads)
    assert (results, len(published)) == (7, 3)
    assert all("outputs.retention-days" in days for days in published)
