import os
import shutil
import subprocess
import sys

import pytest

from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.git.process import run_git
from faultcast.mining.git.repository import open_repository
from faultcast.mining.support.errors import FaultcastError
from tests.history.histories import add_bug_and_fix, facts, java, mine, steps
from tests.support.repo import RepoBuilder

PATH = "src/Größe.java"


def fill(repo):
    repo.commit("Notes", {"notes.txt": "n" * 5000})
    add_bug_and_fix(repo, PATH)
    repo.git("config", "uploadpack.allowFilter", "true")
    return repo


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return fill(RepoBuilder(tmp_path_factory.mktemp("source")))


@pytest.fixture(scope="module")
def expected(source):
    return facts(mine(source.path))


@pytest.fixture
def clone(source, tmp_path):
    def make(*options, of=source):
        run_git(tmp_path, "clone", "-q", *options, of.path.as_uri(), "clone")
        return tmp_path / "clone"

    return make


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def tips(path):
    with open_repository(path) as repository:
        return (tip := repository.default_branch()), repository.default_base(tip)


@pytest.mark.parametrize(
    "options",
    [("--bare",), ("--mirror",), ("-o", "upstream"), ("-n", "--filter=blob:limit=1k")],
    ids=" ".join,
)
def test_each_kind_of_clone_gives_the_same_result_and_stays_untouched(clone, expected, options):
    before = snapshot(path := clone(*options))
    assert facts(mine(path)) == expected
    assert snapshot(path) == before


def test_worktree_detached_head_and_subfolder(clone, expected, tmp_path):
    run_git(path := clone(), "switch", "-q", "--detach", "HEAD~2")
    run_git(path, "worktree", "add", "-q", "-b", "old", str(tmp_path / "linked"), "HEAD")
    for folder in (path, path / "src", path / ".git", tmp_path / "linked/src"):
        assert facts(mine(folder)) == expected


def test_sha256(tmp_path, expected):
    repo = fill(RepoBuilder(tmp_path / "long", "--object-format=sha256"))
    dataset = mine(repo.path)
    assert (facts(dataset), len(dataset.changes[0].commit)) == (expected, 64)


def test_read_only(clone, expected):
    subprocess.run(["chmod", "-R", "a-w", path := clone()], check=True)
    assert facts(mine(path)) == expected


def test_another_users(clone, expected, monkeypatch):
    def as_stranger(folder, *arguments, env=None, **options):
        switch = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"} if folder.is_relative_to(path) else {}
        return run_git(folder, *arguments, env=(env or {}) | switch, **options)

    path = clone()
    with pytest.raises(FaultcastError, match="safe\\.directory"):
        as_stranger(path, "status")
    monkeypatch.setattr("faultcast.mining.git.repository.run_git", as_stranger)
    assert facts(mine(path)) == expected


def test_a_shallow_clone_is_refused(clone):
    with pytest.raises(FaultcastError, match=r"shallow clone.*--unshallow"):
        mine(clone("--depth=1"))


def test_a_clone_without_java_blobs_is_refused_and_fetches_nothing(clone):
    before = snapshot(path := clone("-n", "--filter=blob:none"))
    with pytest.raises(FaultcastError, match=f"lacks a version of {PATH}.*without --filter"):
        mine(path)
    with open_repository(path) as repository, pytest.raises(FaultcastError, match="no commit"):
        repository.resolve(f"HEAD:{PATH}")
    assert snapshot(path) == before


def test_missing_files_that_are_left_out_anyway_do_no_harm(repo, clone):
    repo.git("config", "uploadpack.allowFilter", "true")
    for size in (10, 2 * MAX_FILE_BYTES, 3 * MAX_FILE_BYTES):
        large = dict.fromkeys(["G.java", "gen/P.java"], "// @generated\n".ljust(size))
        repo.commit("Grow", large | {"A.java": java(f"int a = {size};")})
    found = steps(clone("-n", "--filter=blob:limit=1m", of=repo))
    assert [[edit.lines_added for edit in traced.edits] for traced in found] == [[3], [1], [1]]
    assert found[-1].skipped == {"G.java": "missing from the clone", "gen/P.java": "generated"}


def test_settings_attributes_and_variables_change_nothing(clone, expected, tmp_path, monkeypatch):
    path, ran = clone(), tmp_path / "ran"
    (program := tmp_path / "program").write_text(f"#!/bin/sh\ntouch {ran}\n")
    program.chmod(0o755)
    (attributes := tmp_path / "git/attributes").parent.mkdir()
    attributes.write_text("*.java -diff diff=odd filter=odd\n")
    shutil.copy(attributes, path / ".gitattributes")
    settings = (
        f"[core]\npager={program}\nfsmonitor={program}\nquotePath=false\nabbrev=5\n"
        f"attributesFile={attributes}\nbigFileThreshold=1\n[color]\nui=always\n"
        f"[diff]\nexternal={program}\nnoprefix=true\nrenames=copies\ninterHunkContext=9\n"
        f'[diff "odd"]\ntextconv={program}\n[log]\nshowSignature=true\n[gpg]\nprogram={program}\n'
        "[i18n]\nlogOutputEncoding=UTF-16\n[init]\ndefaultBranch=other\n"
    )
    for config in (tmp_path / ".gitconfig", path / ".git/config"):
        with config.open("a") as file:
            file.write(settings)
    variables = {
        **dict.fromkeys(["HOME", "XDG_CONFIG_HOME"], tmp_path),
        **dict.fromkeys(["GIT_DIR", "GIT_COMMON_DIR"], path / ".git"),
        **{"GIT_OBJECT_DIRECTORY": tmp_path, "GIT_EXTERNAL_DIFF": program, "GIT_TRACE": ran},
        **{
            "GIT_DIFF_OPTS": "-u9",
            "GIT_LITERAL_PATHSPECS": 1,
            "LANGUAGE": "de",
            "TZ": "Asia/Tokyo",
        },
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    before, environment = snapshot(path), dict(os.environ)
    assert facts(mine(path)) == expected
    with open_repository(path) as repository:
        assert repository.origin.find(":notes.txt") is None  # this reads the index
    assert (ran.exists(), snapshot(path), dict(os.environ)) == (False, before, environment)


def test_an_ascii_locale_gives_the_same_paths(source, pytestconfig):
    code = "import sys, tests.history.histories as h; print(ascii(h.mine(sys.argv[1]).paths[0]))"
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", code, source.path]
    printed = subprocess.check_output(command, env=env, cwd=pytestconfig.rootpath, text=True)
    assert printed.strip() == ascii(PATH)


def test_a_folder_that_is_no_repository_and_a_damaged_one(clone, tmp_path):
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(FaultcastError, match="is not a git repository"):
            mine(folder)
    ((path := clone()) / ".git/config").write_text("[broken")
    with pytest.raises(FaultcastError, match=r"cannot be read by git .*bad config line"):
        mine(path)


def test_a_damaged_java_file_is_refused(repo):
    repo.commit("Start", {"A.java": java(*map(str, range(5000)))})
    blob = repo.git("rev-parse", "HEAD:A.java")
    (stored := repo.path / ".git/objects" / blob[:2] / blob[2:]).chmod(0o644)
    stored.write_bytes(stored.read_bytes()[:2000])
    with pytest.raises(FaultcastError, match="git fsck"):
        mine(repo.path)
    with open_repository(repo.path) as repository, pytest.raises(FaultcastError, match="git fsck"):
        repository.blobs.read(blob)


def test_without_git(source, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FaultcastError, match="git is not installed"):
        mine(source.path)


def test_a_default_branch_with_any_name(tmp_path, clone):
    repo = RepoBuilder(tmp_path / "named", branch="stable/é")
    tip = repo.commit("Start")
    repo.git("switch", "-qc", "feature")
    repo.git("tag", "main", repo.commit("Work"))
    assert tips(repo.path) == (tip, tip)
    repo.git("branch", "master")
    repo.git("switch", "-q", "stable/é")
    for options in ((), ("--bare",)):
        path = clone(*options, of=repo)
        assert tips(path) == (tip, tip)
        shutil.rmtree(path)


def test_unpushed_commits_are_mined_and_are_no_part_of_the_base(clone):
    local = RepoBuilder(clone())
    pushed, unpushed = local.git("rev-parse", "HEAD"), local.commit("Local")
    assert tips(local.path) == (unpushed, pushed)
    local.git("reset", "-q", "--hard", "HEAD~2")
    assert tips(local.path) == (pushed, pushed)


def test_a_bare_repository_whose_head_names_no_branch(clone, source):
    run_git(path := clone("--bare"), "symbolic-ref", "HEAD", "refs/heads/master")
    assert tips(path)[0] == source.git("rev-parse", "HEAD")


def test_an_unknowable_default_branch_is_refused(tmp_path):
    repo = RepoBuilder(tmp_path / "named", branch="one")
    repo.commit("Start")
    repo.git("switch", "-qc", "two")
    repo.commit("Work")
    shutil.rmtree(repo.path / ".git/logs")
    with pytest.raises(FaultcastError, match="Cannot tell which branch"):
        tips(repo.path)


def test_a_clone_with_no_settings_file_may_lack_a_file(clone):
    ((path := clone("--bare")) / "config").unlink()
    with open_repository(path) as repository:
        assert repository.blobs.read_small(["1" * 40]) == [None]
