"""The recipes in docs/other-ci.md, each in a clone such as its system makes."""

import re
import sys
from pathlib import Path

import pytest
import yaml

from faultcast.mining.git.process import run_git
from tests.support.composite import run_shell
from tests.support.documented import blocks
from tests.support.project import java

PAGE = "docs/other-ci.md"
BITBUCKET, AZURE = map(yaml.safe_load, blocks(PAGE))
BRANCH = "release/1.x"


def jenkins(clone):
    """It fetches only the change, and merges it into the target."""
    run_git(clone, "fetch", "-q", "origin", "refs/pull/1/merge")
    return re.search(r"sh '''(.*?)'''", *blocks(PAGE, "groovy"), re.S)[1], {"CHANGE_TARGET": BRANCH}


def bitbucket(clone):
    step = BITBUCKET["pipelines"]["pull-requests"]["**"][0]["step"]
    assert step["clone"] == {"depth": "full"}
    run_git(clone, "fetch", "-q", "origin", "refs/pull/1/merge")
    return "\n".join(step["script"]), {"BITBUCKET_PR_DESTINATION_BRANCH": BRANCH}


def azure(clone):
    checkout, step = AZURE["steps"]
    assert checkout["fetchDepth"] == "0"
    run_git(
        clone, "fetch", "-q", "origin", "refs/pull/1/merge", "+refs/heads/*:refs/remotes/origin/*"
    )
    variables = {"SYSTEM_PULLREQUEST_TARGETBRANCH": f"refs/heads/{BRANCH}"}
    return step["bash"], variables | {"AGENT_TEMPDIRECTORY": str(clone)}


@pytest.mark.parametrize("system", [jenkins, bitbucket, azure])
def test_the_recipe_reports_the_change_alone(repo, tmp_path, monkeypatch, system):
    repo.commit("Start", {"src/Cart.java": java("Cart"), "src/Tax.java": java("Tax")})
    repo.git("checkout", "-q", "-b", "topic")
    change = repo.commit("Change", {"src/Cart.java": java("Cart", 40)})
    repo.git("checkout", "-q", "-b", BRANCH, "main")
    repo.commit("Someone else's", {"src/Tax.java": java("Tax", 40)})
    repo.git("checkout", "-q", "--detach")
    repo.git("update-ref", "refs/pull/1/merge", repo.merge(change))
    (clone := tmp_path / "clone").mkdir()
    run_git(clone, "init", "-q")
    run_git(clone, "remote", "add", "origin", repo.path.as_uri())
    script, variables = system(clone)
    run_git(clone, "checkout", "-q", "FETCH_HEAD")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    done = run_shell(script, clone, variables | {"FAULTCAST_CACHE": str(tmp_path / "cache")})
    assert done.returncode == 0, done.stdout
    assert ("Cart.java" in done.stdout, "Tax.java" in done.stdout) == (True, False)
    assert "Faultcast" in (clone / "faultcast.md").read_text("utf-8")
