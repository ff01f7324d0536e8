"""The history is read as the team made it, whatever its branches did."""

import shutil
import subprocess

import pytest

import faultcast
from faultcast.mining.git.repository import open_repository
from faultcast.mining.synthetic.made_up import build_history
from tests.commands.test_stored_models import MODEL
from tests.history.histories import fields, java, links, mine
from tests.support.repo import RepoBuilder
from tests.support.shop import ACCOUNT, SOURCE, risky, score_last

CART = "src/main/java/shop/Cart.java"


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    build_history(folder := tmp_path_factory.mktemp("made-up"), changes=200)
    return folder


@pytest.fixture
def trained(made_up, tmp_path):
    """The history of the stored model, which knows all but its last 20 changes."""
    shutil.copytree(made_up, tmp_path / "trained")
    repo = RepoBuilder(tmp_path / "trained")
    repo.git("reset", "-q", "--hard")
    repo.time = int(repo.git("log", "-1", "--format=%ct"))
    return repo


def fix_the_cart_thrice(repo):
    repo.commit("Add the cart", {CART: risky("Cart", 3)})
    return [
        repo.commit("Fix a crash in the cart", {CART: risky("Cart", size)}) for size in (4, 5, 6)
    ]


def pulled(repo):
    """`git pull` puts the model's commits on the merge's second side."""
    fixes = fix_the_cart_thrice(repo)
    repo.git("switch", "-qc", "mine", "main~40")
    repo.commit("Note something", {"NOTES": "a"}, days=0)
    repo.merge("main", message="Merge branch 'main' of example.com:shop/cart")
    return fixes


def released(repo):
    repo.git("switch", "-qc", "release-1", "main~40")
    return fix_the_cart_thrice(repo)


def amended(repo):
    repo.git("reset", "-q", "--hard", "main~20")
    repo.git("commit", "-q", "--amend", "-m", "Say it better")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    return fix_the_cart_thrice(repo)


@pytest.mark.parametrize("model", [MODEL, None], ids=["trained", "built-in"])
@pytest.mark.parametrize("habit", [fix_the_cart_thrice, pulled, released, amended])
def test_a_model_follows_the_history_of_the_changes_own_base(trained, habit, model):
    faultcast.score(trained.path, base="main~1", head="main", model=model)  # fills the cache
    fixes = habit(trained)
    trained.commit("Price more", {CART: risky("Cart", 9)})
    report = score_last(trained, model=model)
    assert report.model.kind == ("trained" if model else "builtin")
    assert report.files[0].reasons[0].commits == fixes[::-1]


def git_flow(repo, work="develop"):
    repo.commit("Start", {"A.java": java(*fields(0))})
    repo.git("switch", "-qc", work)
    for release in range(3):
        for number in range(4 * release + 1, 4 * release + 5):
            repo.commit(f"Add {number}", {"A.java": java(*fields(*range(number + 1)))})
        repo.git("switch", "-q", "main")
        repo.merge(work, message=f"Release {release}")
        repo.git("switch", "-q", work)
    return repo.commit("Add more", {"B.java": java(name="B")})


def test_under_git_flow_the_work_branch_is_found_and_is_the_base(repo, tmp_path):
    tip = git_flow(repo)
    repo.git("switch", "-qc", "topic")
    repo.commit("Add the cart", {CART: risky("Cart")})
    with open_repository(repo.path) as repository:
        assert repository.work_branch() == tip
    report = faultcast.score(repo.path)
    assert (report.base, [file.path for file in report.files]) == (tip, [CART])


def test_a_setting_names_the_work_branch(repo):
    tip = git_flow(repo, "everyday")
    repo.git("switch", "-q", "main")
    repo.commit("Set up", {".github/faultcast.yml": "branch: everyday\n"})
    assert faultcast.forecast(repo.path).at == tip


def test_levels_come_from_the_work_and_not_from_releases(repo):
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.git("switch", "-qc", "develop")
    for number in range(45):
        repo.commit("Tune", {ACCOUNT: SOURCE.replace("return max", f"return max + {number}")})
        if number % 15 == 14:
            repo.git("switch", "-q", "main")
            repo.merge("develop", message="Merge branch 'develop'")
            repo.git("switch", "-q", "develop")
    repo.git("switch", "-q", "main")
    repo.commit("Add the cart", {CART: risky("Cart")})
    report = score_last(repo)
    assert report.level != "low"
    assert report.usual_risk < report.risk / 2


@pytest.mark.parametrize(
    ("branch", "message"),
    [
        ("release-2.x", "Merge branch 'release-2.x'"),
        ("2.4", "Merge pull request #9 from shop/2.4"),
        ("develop", "Merge branch 'develop'"),
        ("other", "Merge branch 'main' of example.com:shop/cart"),
    ],
)
def test_work_on_a_long_lived_branch_is_traced_through_its_merge(repo, branch, message):
    repo.commit("Start", {"A.java": java(*fields(1))})
    repo.git("switch", "-qc", branch)
    repo.commit("Add two", {"A.java": java(*fields(1, 2))})
    repo.commit("Add three", {"A.java": java(*fields(1, 2, 3))})
    repo.commit("Add four", {"A.java": java(*fields(1, 2, 3, 4))})
    repo.commit("Fix crash", {"A.java": java(*fields(1, 3, 4))})
    repo.git("switch", "-q", "main")
    repo.commit("Elsewhere", {"B.java": java(name="B")})
    repo.merge(branch, message=message)
    repo.commit("Fix another crash", {"A.java": java(*fields(1, 4))})
    assert [blamed for blamed, *_ in links(mine(repo.path))] == ["Add two", "Add three"]


def test_a_revert_that_arrives_through_a_merge_blames_the_reverted_change(repo):
    repo.commit("Start", {"A.java": java(*fields(1, 2, 3, 4, 5, 6))})
    guilty = repo.commit("Drop two", {"A.java": java(*fields(1, 3, 4, 5, 6))})
    repo.commit("Innocent", {"A.java": java(*fields(1, 3, 4, 5, 6, 7))})
    repo.git("switch", "-qc", "undo")
    repo.git("revert", "--no-edit", guilty)
    repo.git("switch", "-q", "main")
    repo.merge("undo", message="Merge pull request #3 from shop/undo")
    assert [blamed for blamed, *_ in links(mine(repo.path))] == ["Drop two"]


def test_a_fix_that_restores_a_line_blames_its_deletion(repo):
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.commit("Simplify", {ACCOUNT: (broken := SOURCE.replace("        lock.unlock();\n", ""))})
    repo.commit("Credit", {ACCOUNT: broken.replace("debit", "credit")})
    repo.commit("Fix a deadlock", {ACCOUNT: SOURCE.replace("debit", "credit")})
    assert [blamed for blamed, *_ in links(mine(repo.path))] == ["Simplify"]


def test_a_fix_of_the_order_blames_the_reordering(repo):
    right = "checkFunds(amount);\n        ledger.debit(amount);"
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.commit(
        "Debit early",
        {ACCOUNT: SOURCE.replace(right, "ledger.debit(amount);\n        checkFunds(amount);")},
    )
    repo.commit("Fix an overdraft", {ACCOUNT: SOURCE})
    assert [blamed for blamed, *_ in links(mine(repo.path))] == ["Debit early"]


def test_with_two_merge_bases_only_what_the_merge_would_change_is_ranked(repo):
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.git("switch", "-qc", "topic")
    one = repo.commit("One", {"One.java": risky("One")})
    repo.git("switch", "-q", "main")
    other = repo.commit("Other", {"Other.java": risky("Other")})
    repo.merge(one)
    repo.git("switch", "-q", "topic")
    repo.merge(other)
    repo.commit("Add the cart", {CART: risky("Cart", 2)})
    assert [it.path for it in faultcast.score(repo.path, base="main", head="topic").files] == [CART]


@pytest.mark.parametrize("kept", ["tree:0", "blob:none"])
def test_a_partial_clone_gets_its_cause_named(repo, tmp_path, kept):
    repo.git("config", "uploadpack.allowFilter", "true")
    for size in (1, 2, 3):
        repo.commit("Grow", {CART: risky("Cart", size)})
    clone = tmp_path / "clone"
    subprocess.run(
        ["git", "clone", "-q", f"--filter={kept}", repo.path.as_uri(), clone], check=True
    )
    with pytest.raises(faultcast.FaultcastError, match="without --filter"):
        faultcast.mine(clone, out=tmp_path / "out")
    with pytest.raises(faultcast.FaultcastError, match="without --filter"):
        faultcast.score(clone, base="main~1", head="main")


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
@pytest.mark.parametrize("where", ["repo", "bare.git"])
def test_git_3s_defaults(tmp_path, monkeypatch, object_format, where):
    repo = RepoBuilder(tmp_path / "repo", f"--object-format={object_format}")
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.commit("Add the cart", {CART: risky("Cart")})
    repo.git("clone", "-q", "--bare", ".", "../bare.git")
    # git's own defaults cannot be changed, so a stand-in on the PATH passes them.
    (wrapper := tmp_path / "bin/git").parent.mkdir()
    command = f"{shutil.which('git')} -c safe.bareRepository=explicit"
    wrapper.write_text(f'#!/bin/sh\nGIT_DEFAULT_HASH=sha256 exec {command} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=":")
    assert [it.path for it in faultcast.score(tmp_path / where, base="main~1").files] == [CART]
    assert len(faultcast.forecast(tmp_path / where).files) == 2
