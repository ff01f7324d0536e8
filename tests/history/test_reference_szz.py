"""`mine --pydriller` gives a second opinion on the links."""

import csv
import sys

import pytest

import faultcast
from tests.history.histories import add_bug_and_fix
from tests.support.repo import RepoBuilder


def test_pydriller_blames_the_same_change(repo, tmp_path, monkeypatch):
    fix, inducing = add_bug_and_fix(repo), repo.git("rev-parse", "HEAD~2")
    config = (repo.path / ".git/config").read_bytes()
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    faultcast.mine(repo.path, out=tmp_path / "out", pydriller=True)
    with (tmp_path / "out/pydriller-links.csv").open() as table:
        assert list(csv.reader(table))[1:] == [[fix, inducing, "A.java"]]
    assert (repo.path / ".git/config").read_bytes() == config


def test_sha_256_is_refused_by_name(tmp_path):
    add_bug_and_fix(repo := RepoBuilder(tmp_path / "repo", "--object-format=sha256"))
    with pytest.raises(faultcast.FaultcastError, match="without --pydriller"):
        faultcast.mine(repo.path, out=tmp_path / "out", pydriller=True)


def test_without_the_library_the_extra_is_named(repo, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydriller", None)
    with pytest.raises(faultcast.FaultcastError, match="needs the `train` extra"):
        faultcast.mine(repo.path, out=tmp_path / "out", pydriller=True)
