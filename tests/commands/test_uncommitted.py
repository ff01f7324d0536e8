"""`score` on the working tree and on the index."""

import shutil

import pytest

import faultcast
from faultcast.mining.git.process import GitError, run_git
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


def test_nothing_is_written_and_no_hook_monitor_or_diff_program_runs(work, tmp_path):
    (program := tmp_path / "program").write_text(f"#!/bin/sh\ntouch {tmp_path / 'ran'}\ncat\n")
    program.chmod(0o755)
    write(work, {".gitattributes": "*.java filter=odd diff=odd\n", CART: risky("Cart", 3)})
    for name in ("filter.odd.smudge", "diff.odd.textconv", "core.fsmonitor"):
        work.git("config", name, str(program))
    shutil.copy(program, work.path / ".git/hooks/post-index-change")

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


@pytest.fixture
def filtered(repo):
    """The key on disk never reaches git. The filter's script lies in the git folder, like a key."""
    (repo.path / ".git/hide.sed").write_text('s/^DOOR = .*/DOOR = ""/')
    repo.git("config", "filter.hide.clean", 'sed -f "$(git rev-parse --git-dir)/hide.sed"')
    (repo.path / ".git/info/attributes").write_text("*.py filter=hide\n")
    repo.commit("Start", {"door.py": 'DOOR = "sesame"\n'})
    write(repo, {"door.py": 'DOOR = "sesame"\n'})
    return repo


def test_what_a_clean_filter_keeps_out_of_git_is_no_change(filtered):
    assert not faultcast.score(filtered.path).uncommitted
    write(filtered, {"door.py": 'DOOR = "sesame"\nTRIES = 3\n'})
    report = faultcast.score(filtered.path)
    assert [(file.lines_added, file.lines_deleted) for file in report.files] == [(1, 0)]
    assert "sesame" not in report.model_dump_json()


def test_the_filter_of_another_users_repository_does_not_run(filtered, monkeypatch, tmp_path):
    def as_stranger(*arguments, env, **options):
        return run_git(*arguments, env=env | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, **options)

    filtered.git("config", "filter.hide.clean", f"touch {tmp_path / 'ran'}; cat")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-settings"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setattr("faultcast.mining.git.working_settings.run_git", as_stranger)
    with pytest.raises(faultcast.FaultcastError, match=r"door\.py: clean filter 'hide' failed"):
        faultcast.score(filtered.path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_files_outside_a_sparse_checkout_are_not_deleted(work, index):
    work.git("sparse-checkout", "set", "--cone", index, "docs")
    assert not (work.path / ACCOUNT).exists()
    write(work, {"Shelf.java": risky("Shelf", 1)})
    work.git("add", "Shelf.java")
    before = {path: path.stat().st_mtime_ns for path in work.path.rglob("*")}
    assert scored(work, base="HEAD") == scored(work, base="HEAD", staged=True) == {"Shelf.java": 10}
    assert {path: path.stat().st_mtime_ns for path in work.path.rglob("*")} == before


def test_a_conflict_is_refused_and_named(work):
    work.git("switch", "-q", "main")
    work.commit("Add another cart", {CART: risky("Cart", 3)})
    with pytest.raises(GitError):
        work.merge("topic")
    for staged in (False, True):
        with pytest.raises(faultcast.FaultcastError, match=f"conflict, in {CART}"):
            scored(work, staged=staged)


def test_a_merge_in_progress_does_not_count_the_base_branchs_work(work):
    work.commit("Note", {ACCOUNT: f"{SOURCE}class Note {{}}\n"})
    work.git("switch", "-q", "main")
    work.commit("Simplify", {ACCOUNT: SOURCE.replace("        lock.unlock();\n", "")})
    work.git("switch", "-q", "topic")
    work.git("merge", "--no-commit", "main")
    before = faultcast.score(work.path, base="main")
    work.commit("Merge")
    after = faultcast.score(work.path, base="main")
    assert (before.base, before.checks) == (after.base, after.checks)
    assert [file.lines_deleted for file in before.files] == [0, 0]


@pytest.mark.parametrize("turn", ["file to folder", "folder to file", "folder to link"])
def test_a_path_that_changed_its_kind_is_read_as_git_would_commit_it(work, turn):
    folder = (work.path / CART).parent
    if turn == "file to folder":
        (work.path / CART).unlink()
        (work.path / CART).mkdir()
        write(work, {f"{CART}/Shelf.java": risky("Shelf", 1)})
    else:
        folder.rename(work.path / "moved")
        if turn == "folder to file":
            folder.write_text("A note")
        else:
            folder.symlink_to(work.path / "moved")
    before = scored(work, base="HEAD")
    work.commit("Rearrange")
    assert before == scored(work, base="HEAD~1") != {}


def test_a_blobless_clone_is_refused_rather_than_losing_the_undone_fix(repo, tmp_path):
    unsafe = SOURCE.replace("        lock.unlock();\n", "")
    repo.commit("Start", {ACCOUNT: unsafe})
    repo.commit("Fix a deadlock", {ACCOUNT: SOURCE})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", "-n", repo.path.as_uri(), "../clone")
    clone = tmp_path / "clone"
    run_git(clone, "checkout", "-q", "main", env={"GIT_NO_LAZY_FETCH": None})
    (clone / ACCOUNT).write_text(unsafe + "// Simpler.\n")
    with pytest.raises(faultcast.FaultcastError, match=r"partial clone.*without --filter"):
        faultcast.score(clone)


def test_a_linked_worktree_has_its_own_work(work, tmp_path):
    work.git("worktree", "add", "-q", str(linked := tmp_path / "linked"), "main")
    (linked / SHELF).write_text(risky("Shelf", 1))
    assert [it.path for it in faultcast.score(linked).files] == [SHELF]


def test_staged_and_head_exclude_each_other(work):
    with pytest.raises(faultcast.FaultcastError, match="Give one of them"):
        faultcast.score(work.path, head="HEAD", staged=True)
