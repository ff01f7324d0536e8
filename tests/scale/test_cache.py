"""A run with a cache gives the bytes of a run without one, and reads only what is new."""

import csv
import gzip
import io
import json
import os
import time
from itertools import count

import pytest

import faultcast.bot.workspace.cache
import faultcast.mining.history.replay
import faultcast.mining.support.cache
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.git.process import run_git
from faultcast.mining.synthetic.made_up import build_history
from tests.history.histories import fields, java
from tests.scale.runs import contents, start, tables
from tests.support.repo import RepoBuilder

CHANGES = 40


class Miner:
    def __init__(self, folder, monkeypatch):
        build_history(folder / "made-up", changes=CHANGES, files=4)
        run_git(folder, "clone", "-q", "made-up", "repo")
        self.repo = RepoBuilder(folder / "repo")
        self.repo.time = int(self.repo.git("log", "-1", "--format=%ct"))
        self.folder, self.monkeypatch, self.runs = folder, monkeypatch, count()
        self.read = 0
        stream = faultcast.mining.history.replay.stream_patches

        def counting(repository, pairs, globs):
            self.read = len(pairs)
            return stream(repository, pairs, globs)

        monkeypatch.setattr(faultcast.mining.history.replay, "stream_patches", counting)

    def warm(self, until="HEAD", **source):
        return tables(self.repo.path, self.folder / f"out{next(self.runs)}", until=until, **source)

    def check(self, reads, **source):
        """Mine with the cache and without, and return the tables."""
        warm = self.warm(**source)
        assert self.read == reads
        with self.monkeypatch.context() as patch:
            patch.setenv("FAULTCAST_CACHE", str(self.folder / f"cold{next(self.runs)}"))
            assert warm == self.warm(**source)
        return warm

    def entries(self):
        return sorted(self.folder.glob("cache/repositories/*/mining/*"))


@pytest.fixture
def miner(tmp_path, monkeypatch):
    return Miner(tmp_path, monkeypatch)


def test_a_rerun_reads_only_the_new_changes(miner):
    miner.warm("HEAD~15")
    miner.check(reads=15)
    miner.warm()
    assert miner.read == 0


def test_a_small_repository_starts_no_worker(miner, monkeypatch):
    monkeypatch.setattr("multiprocessing.active_children", list)
    monkeypatch.setattr("joblib.parallel.LokyBackend.configure", lambda *_, **__: pytest.fail())
    miner.warm()
    assert miner.read == CHANGES


def test_odd_changes_survive_the_cache(miner):
    repo, path = miner.repo, 'caf\udce9,"x".java'
    repo.commit("Add it", {path: java(*fields(1))})
    repo.git("switch", "-qc", "side")
    added = repo.commit("Add twö", {path: java(*fields(1, 2))}, author="other")
    repo.git("switch", "-q", "-")
    repo.merge("side")
    repo.commit(f'Revert "Add"\n\nThis reverts commit {added}.', {path: java(*fields(1))})
    repo.commit("Drop it", {path: None})
    miner.warm()
    repo.commit("Bring it back", {path: java(*fields(1))})
    found = miner.check(reads=1)
    *_, row = csv.DictReader(io.StringIO(found["changes.csv"].decode()))
    assert (row["path"], row["lines_added"], row["code_added"]) == ('caf\\xe9,"x".java', "3", "3")
    rows = csv.DictReader(io.StringIO(found["files.csv"].decode()))
    sources = map(json.loads, gzip.decompress(found["sources.jsonl.gz"]).splitlines())
    assert [each["blob"] for each in sources] == list(dict.fromkeys(row["blob"] for row in rows))


def test_a_model_gets_the_same_history(miner):
    def history(until):
        with open_workspace(Source(miner.repo.path, until)) as opened:
            dataset = build_dataset(opened.repository, opened.until, opened.options)
        saved = {name: each.tobytes() for name, each in dataset.history.to_arrays().items()}
        return saved, dataset.written, dataset.links, dataset.changes

    cold = history("HEAD")
    for entry in miner.entries():
        entry.unlink()
    history("HEAD~9")
    assert history("HEAD") == cold
    assert miner.read == 9


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".github/faultcast.yml", "exclude: OrderView.java"),
        (".mailmap", "<dev0@example.com> <dev1@example.com>"),
        (".git-blame-ignore-revs", "{rewrite}"),
        (".github/faultcast.yml", "fixes: {growth}"),
    ],
)
def test_files_that_change_the_past(miner, path, text):
    rewrite = miner.repo.git("log", "-1", "--grep=Fix", "--format=%H")
    growth = miner.repo.git("log", "-1", "--grep=Extend", "--format=%H", "HEAD~9")
    before = miner.warm()
    miner.repo.commit("Set up", {path: text.format(rewrite=rewrite, growth=growth)})
    assert miner.check(reads=CHANGES + 1)["changes.csv"] != before["changes.csv"]


def test_tracker_data_counts_only_where_it_changes_a_verdict(miner):
    miner.repo.commit("Add it", {"A.java": java(*fields(1))})
    miner.repo.commit("SHOP-1: Rework", {"A.java": java(*fields(2))})
    (export := miner.folder / "bugs.txt").write_text("SHOP-7\n")
    miner.warm(issues=export)
    export.write_text("SHOP-7\nSHOP-8\n")
    miner.warm(issues=export)
    assert miner.read == 0
    export.write_text("SHOP-1\n")
    assert b"tracker: SHOP-1" in miner.check(reads=CHANGES + 2, issues=export)["commits.csv"]


def test_new_tags_and_an_earlier_end(miner):
    miner.warm("HEAD~20")
    miner.warm()
    miner.repo.git("tag", "v1.0", "HEAD~11")
    assert b"v1.0" in miner.check(reads=15, until="HEAD~5")["versions.csv"]


def test_rewritten_history(miner):
    miner.warm()
    miner.repo.git("reset", "-q", "--hard", "HEAD~3")
    miner.repo.commit("Go another way", {"A.java": java()})
    miner.check(reads=CHANGES - 2)


def test_a_merge_of_commits_with_dates_out_of_order(miner):
    repo = miner.repo
    repo.git("branch", "side")
    for number in range(9):
        repo.commit("Long ago", {"A.java": java(*fields(number))}, days=-3000 * (number == 0))
    miner.warm()
    repo.git("switch", "-q", "side")
    repo.commit("Add B", {"B.java": java(name="B")}, days=4000)
    repo.git("switch", "-q", "-")
    repo.merge("side")
    miner.check(reads=CHANGES + 10)


@pytest.mark.parametrize(
    "source",
    ["bot/a.py", "models/b/a.py", "syntax/c/words.scm", "models/storage/builtin/manifest.json"],
)
def test_the_key_covers_all_code_and_data(source, tmp_path, monkeypatch):
    monkeypatch.setattr(faultcast.mining.support.cache, "_PACKAGE", tmp_path)
    digest = faultcast.mining.support.cache.code_digest.__wrapped__
    (tmp_path / source).parent.mkdir(parents=True)
    (tmp_path / source).write_text("before")
    before = digest()
    (tmp_path / source).write_text("after")
    assert digest() != before


def test_a_new_release(miner, monkeypatch):
    miner.warm()
    monkeypatch.setattr(faultcast.mining.support.cache, "code_digest", lambda: "another")
    miner.warm()
    assert miner.read == CHANGES


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: own[: len(own) // 2],
        lambda own, other: own[:-9] + bytes([own[-9] ^ 1]) + own[-8:],
        lambda own, other: b"",
        lambda own, other: other,
    ],
)
def test_a_damaged_cache(miner, damage):
    expected = miner.warm()
    stored = [entry.read_bytes() for entry in miner.entries()]
    for at, entry in enumerate(miner.entries()):
        entry.write_bytes(damage(stored[at], stored[at - 1]))
    assert miner.warm() == expected
    assert miner.read == CHANGES
    assert [entry.read_bytes() for entry in miner.entries()] == stored


def test_a_cache_that_cannot_be_written(miner, monkeypatch):
    expected = miner.warm()
    for entry in (entries := miner.entries()):
        entry.unlink()
        entry.mkdir()
    assert miner.warm() == expected
    assert miner.entries() == entries
    monkeypatch.setenv("FAULTCAST_CACHE", os.devnull)
    assert miner.warm() == expected
    with open_workspace(Source(miner.repo.path)) as opened:
        assert (
            faultcast.bot.workspace.cache.writable_cache(opened.repository)
            == opened.repository.scratch
        )


def test_two_runs_at_once(miner):
    outs = [miner.folder / name for name in ("one", "two")]
    for run in [start("mine", miner.repo.path, "--out", out) for out in outs]:
        run.communicate()
        assert run.returncode == 0
    assert contents(outs[0]) == contents(outs[1]) == miner.check(reads=0)


def test_old_entries_and_idle_clones_go(miner, monkeypatch):
    miner.warm()
    used = miner.entries()
    idle = miner.folder / "cache/repositories/idle/mining"
    idle.mkdir(parents=True)
    (model := idle.parent / "model").mkdir()
    (old := used[0].with_name("old")).write_bytes(b"x")
    (large := used[0].with_name("large")).write_bytes(b"x" * 600_000)
    for path, days in ((idle, 31), (old, 31), (large, 1)):
        os.utime(path, (time.time() - days * 86_400,) * 2)
    monkeypatch.setattr(faultcast.bot.workspace.cache, "MAX_MINING_BYTES", 600_000)
    miner.warm()
    assert (miner.entries(), idle.exists(), model.exists()) == (used, False, True)
