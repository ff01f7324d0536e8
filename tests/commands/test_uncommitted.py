"""`score` on the working tree and on the index."""

import pytest

import faultcast
from tests.support.shop import ACCOUNT, SOURCE, risky

CART, SHELF = "src/main/java/shop/Cart.java", "src/main/java/shop/Shelf.java"


@pytest.fixture
def work(repo):
    repo.commit("Start", {ACCOUNT: SOURCE, ".gitignore": "Ignored.java\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit("Add the cart", {CART: risky("Cart", 2)})
    return repo


def write(repo, files):
    for path, text in files.items():
        (repo.path / path).write_bytes(text.encode())


def scored(repo, **options):
    return {it.path: it.lines_added for it in faultcast.score(repo.path, **options).files}


def test_the_working_tree_the_index_and_the_commits_each_count_when_asked(work):
    write(work, {CART: risky("Cart", 3)})
    work.git("add", CART)
    write(
        work, {CART: risky("Cart", 4), SHELF: risky("Shelf", 1), "Ignored.java": risky("Ignored")}
    )
    (work.path / ACCOUNT).unlink()
    assert scored(work) == {CART: 22, SHELF: 10, ACCOUNT: 0}
    assert scored(work, staged=True) == {CART: 18}
    assert scored(work, head="HEAD") == {CART: 14}


def test_uncommitted_work_gets_the_checks_that_its_commit_will(work):
    write(work, {ACCOUNT: SOURCE.replace("        lock.unlock();\n", "")})
    before = faultcast.score(work.path / "src", base="HEAD")
    work.commit("Simplify")
    after = faultcast.score(work.path, base="HEAD~1")
    assert (before.uncommitted, after.uncommitted) == (True, False)
    assert before.checks == after.checks != []


def test_staged_risk_trips_the_gate_on_the_default_branch(repo, faultcast):
    repo.commit("Start", {ACCOUNT: SOURCE})
    write(repo, {CART: risky("Cart")})
    repo.git("add", "-A")
    assert faultcast("score", repo.path, "--fail-above=0").code == 1
    assert faultcast("score", repo.path, "--fail-above=0", "--staged").code == 1
    assert faultcast("score", repo.path, "--fail-above=0", "--head=HEAD").code == 0


def test_the_first_commit_is_scored_before_it_is_made(repo):
    write(repo, {"Cart.java": risky("Cart", 1)})
    repo.git("add", "-A")
    assert scored(repo, staged=True, base="HEAD") == scored(repo) == {"Cart.java": 10}


def test_nothing_is_written_and_no_program_of_the_settings_runs(work, tmp_path):
    (program := tmp_path / "program").write_text(f"#!/bin/sh\ntouch {tmp_path / 'ran'}\ncat\n")
    program.chmod(0o755)
    write(work, {".gitattributes": "*.java filter=odd diff=odd\n", CART: risky("Cart", 3)})
    for name in ("filter.odd.clean", "filter.odd.process", "diff.odd.textconv", "core.fsmonitor"):
        work.git("config", name, str(program))

    def state():
        return {it: it.stat().st_mtime_ns for it in work.path.rglob("*")}

    before = state()
    assert (scored(work), scored(work, staged=True)) == ({CART: 18}, {CART: 14})
    assert state() == before
    assert not (tmp_path / "ran").exists()


def test_line_ends_that_git_converts_are_no_change(work):
    work.git("config", "core.autocrlf", "true")
    write(work, {ACCOUNT: SOURCE.replace("\n", "\r\n")})
    assert scored(work, base="HEAD") == {}


def test_files_outside_a_sparse_checkout_are_not_deleted(work):
    work.git("sparse-checkout", "set", "docs")
    assert not (work.path / ACCOUNT).exists()
    assert scored(work, base="HEAD") == {}


def test_a_linked_worktree_has_its_own_work(work, tmp_path):
    work.git("worktree", "add", "-q", str(linked := tmp_path / "linked"), "main")
    (linked / SHELF).write_text(risky("Shelf", 1))
    assert [it.path for it in faultcast.score(linked).files] == [SHELF]


def test_staged_and_head_exclude_each_other(work):
    with pytest.raises(faultcast.FaultcastError, match="Give one of them"):
        faultcast.score(work.path, head="HEAD", staged=True)
