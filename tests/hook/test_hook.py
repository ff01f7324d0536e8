"""The hook, as git itself runs it."""

import shlex
import subprocess
import sys

import pytest
import yaml

from faultcast.mining.git.process import git_environment
from tests.support.documented import ROOT, blocks
from tests.support.small_shop import PRICES, SHELF, build_shop, prices, shelf

[HOOK] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
UNDONE = f"{SHELF}:7 in take"
WHO = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")


@pytest.fixture
def shop(tmp_path):
    """Its fix is undone on disk, and nothing is staged."""
    repo = build_shop(tmp_path / "shop").repo
    (repo.path / SHELF).write_text(shelf("<=", "rack"))
    return repo


def commit(repo, *arguments, hook_options=""):
    script = repo.path / ".git/hooks/pre-commit"
    script.parent.mkdir(exist_ok=True)
    script.write_text(f"#!/bin/sh\n{shlex.quote(sys.executable)} -m {HOOK['entry']} {hook_options}")
    script.chmod(0o755)
    command = ["git", *WHO, "commit", "--quiet", "--message=Work", *arguments]
    done = subprocess.run(
        command, cwd=repo.path, env=git_environment(), capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


@pytest.fixture
def hook(faultcast, monkeypatch):
    def run(folder, *options):
        monkeypatch.chdir(folder)
        return faultcast("hook", *options)

    return run


def test_the_definition_shows_the_checks_and_fits_the_docs():
    assert (HOOK["language"], HOOK["verbose"], HOOK["pass_filenames"]) == ("python", True, False)
    [source] = yaml.safe_load(blocks("docs/before-commit.md")[0])["repos"]
    assert source["hooks"] == [{"id": HOOK["id"]}]


def test_commit_all_prints_the_checks_and_goes_through(shop):
    code, printed = commit(shop, "--all")
    assert code == 0 and printed.startswith(UNDONE)
    assert shop.git("status", "--porcelain") == ""


def test_a_commit_of_one_path_is_judged_without_what_else_is_staged(shop):
    (shop.path / PRICES).write_text(prices().replace("sum(items)", "sum(items[1:])"))
    shop.git("add", PRICES)
    before = shop.git("rev-parse", "HEAD")
    code, printed = commit(shop, SHELF, hook_options="--fail-above 0")
    assert (code, shop.git("rev-parse", "HEAD")) == (1, before)
    assert UNDONE in printed and "is above the limit of 0" in printed and PRICES not in printed


def test_only_what_is_staged_counts(shop, hook):
    assert hook(shop.path, "--fail-above", "0") == (0, "", "")
    shop.git("add", SHELF)
    assert hook(shop.path).out.startswith(UNDONE)


def test_a_first_commit_is_scored(repo, hook):
    (repo.path / "Shelf.java").write_text(shelf())
    repo.git("add", "-A")
    assert hook(repo.path).code == 0
    assert hook(repo.path, "--fail-above", "0").code == 1


def test_a_merge_is_left_alone(shop, hook):
    shop.git("checkout", "-qb", "topic")
    shop.commit("Fill to the limit again")
    shop.git("checkout", "-q", "main")
    shop.git("merge", "--no-commit", "--no-ff", "topic")
    assert hook(shop.path, "--fail-above", "0") == (0, "", "")


def test_a_failure_blocks_only_under_a_gate(shop, hook, tmp_path):
    shop.git("clone", "-q", "--depth=1", shop.path.as_uri(), str(tmp_path / "shallow"))
    shop.git("-C", str(tmp_path / "shallow"), "rm", "-q", SHELF)
    code, _, err = hook(tmp_path / "shallow")
    assert code == 0 and "checked nothing" in err and "git fetch --unshallow" in err
    assert hook(tmp_path / "shallow", "--fail-above", "0.9").code == 2


def test_a_gate_passes_a_shallow_clone_with_nothing_staged(shop, hook, tmp_path):
    shop.git("clone", "-q", "--depth=1", shop.path.as_uri(), str(tmp_path / "shallow"))
    assert hook(tmp_path / "shallow", "--fail-above=0") == (0, "", "")


def test_a_range_that_pre_commit_names_is_read(shop, hook, monkeypatch):
    shop.commit("Simplify")
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~1")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    outcome = hook(shop.path, "--fail-above=0")
    assert (outcome.code, UNDONE in outcome.out) == (1, True)
