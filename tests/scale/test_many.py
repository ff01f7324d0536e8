"""Several repositories in one command, and one repository on several cores."""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from joblib import parallel_config

from faultcast.bot.batch import fleet
from faultcast.bot.batch.fleet import name_sources, run_all
from faultcast.bot.cli.main import cli
from faultcast.bot.workspace.opening import Source
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.fan_out import fan_out
from faultcast.mining.synthetic.made_up import build_history
from faultcast.mining.versions.metrics.process import (
    process_metrics,
    process_table,
    revisions_in_year,
)
from faultcast.mining.versions.parsing import FactStore
from tests.history.histories import add_bug_and_fix, mine
from tests.scale.runs import contents, environment, faultcast, folders, tables


def test_a_failure_does_not_stop_the_rest(tmp_path):
    repos = [tmp_path / name for name in ("a/shop", "gone", "b/shop")]
    for seed in (0, 2):
        build_history(repos[seed], changes=30, files=4, seed=seed)
    code, messages = faultcast("mine", *repos, "--out", out := tmp_path / "out")
    assert code == 2
    assert f"gone: Error: {repos[1]} is not a git repository" in messages
    assert "a-shop: Wrote 30 changes" in messages
    assert messages.endswith("Error: Not done, for the causes above: gone. Mend them and rerun.\n")
    assert folders(out) == ["a-shop", "b-shop"]
    for repo in (repos[0], repos[2]):
        assert contents(out / f"{repo.parent.name}-shop") == tables(repo, repo.parent / "alone")


def test_a_job_that_kills_its_worker_fails_alone():
    jobs = {"a": partial(abs, -1), "killer": partial(os._exit, 9), "b": partial(abs, -2)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("joblib._parallel_backends.cpu_count", lambda: 2)
        assert run_all(jobs) == ({"a": 1, "b": 2}, ["killer"])


def test_names_and_each_repositorys_own_files(tmp_path):
    (tmp_path / "app.v2.csv").touch()
    repos = [Path("/x/app.v2.git"), Path("/x/lib/.git"), Path("/y/Lib/"), Path("/y/z/../cli")]
    sources = name_sources(repos, Source(Path(), issues=tmp_path))
    assert {name: source.issues for name, source in sources.items()} == {
        "app.v2": tmp_path / "app.v2.csv",
        "x-lib": None,
        "y-Lib": None,
        "cli": None,
    }
    with pytest.raises(FaultcastError, match="--fixes takes a folder"):
        name_sources(repos, Source(Path(), fixes=tmp_path / "app.v2.csv"))
    with pytest.raises(FaultcastError, match="named twice"):
        name_sources([Path("a"), Path("./a/")], Source(Path()))


def test_the_workflows_tracker_is_not_taken_for_another_repositorys(repo, tmp_path, monkeypatch):
    add_bug_and_fix(repo)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_REPOSITORY", "acme/workflows")
    monkeypatch.setattr(
        "faultcast.bot.clients.github.connect", lambda *_: pytest.fail("asked GitHub")
    )
    result = CliRunner().invoke(cli, ["mine", str(repo.path), "--out", str(tmp_path / "out")])
    assert result.exit_code == 0


def test_a_pooled_model_scores(tmp_path):
    repos = [str(tmp_path / name) for name in ("a", "b", "gone")]
    for seed in (0, 1):
        build_history(Path(repos[seed]), changes=200, files=12, seed=seed)
    with parallel_config(backend="sequential"):
        result = CliRunner().invoke(cli, ["pool", *repos, "--out", out := str(tmp_path / "pooled")])
    assert "causes above: gone." in str(result.exception)
    score = ["score", repos[0], "--base", "HEAD~1", "--model", out, "--format", "json"]
    assert json.loads(CliRunner().invoke(cli, score).stdout)["model"]["kind"] == "pooled"


def test_workers_change_no_byte(tmp_path, monkeypatch):
    build_history(repo := tmp_path / "repo", changes=40, files=8)
    with parallel_config(backend="sequential"):
        alone = tables(repo, tmp_path / "alone")
    monkeypatch.setenv("FAULTCAST_CACHE", str(tmp_path / "cold"))
    monkeypatch.setattr("faultcast.mining.support.fan_out.WORKER_START_SECONDS", 0)
    monkeypatch.setattr("faultcast.mining.versions.parsing.CHANGES_FOR_PARSING_AHEAD", 0)
    monkeypatch.setattr("faultcast.mining.versions.file_results._FILES_PER_TASK", 20)
    ahead, facts_of = [], FactStore.facts_of

    def noting(store, paths):
        ahead.append(set(paths) == set(facts_of(store, {})))
        return facts_of(store, paths)

    monkeypatch.setattr(FactStore, "facts_of", noting)
    assert tables(repo, tmp_path / "together") == alone
    assert ahead == [True]


def test_process_metrics_of_all_files_at_once_are_those_of_each(tmp_path):
    build_history(tmp_path, changes=60, files=8)
    history = mine(tmp_path).history
    for change, now in enumerate(history.changes.time):
        end = history.edits_of(change).stop
        pasts = ([edit_id for edit_id in file.edits if edit_id < end] for file in history.files)
        expected = process_metrics([revisions_in_year(history, own, now) for own in pasts]).tolist()
        assert process_table(history, change, range(8)).tolist() == expected


def test_a_small_job_starts_no_worker(monkeypatch):
    monkeypatch.setattr("multiprocessing.active_children", list)
    with fan_out([os.getpid] * 3, cpu_seconds=0.1) as results:
        assert list(results) == [os.getpid()] * 3


def test_score_imports_nothing_that_only_mining_needs(repo):
    add_bug_and_fix(repo)
    command = [
        sys.executable,
        "-Ximporttime",
        "-m",
        "faultcast",
        "score",
        repo.path,
        "--base",
        "HEAD~1",
    ]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {
        "joblib",
        "distributed",
        "tqdm",
        "sklearn",
        "torch",
        "faultcast.mining.dataset.building",
    }


def test_a_warning_is_given_once(repo, tmp_path):
    repo.commit("Set up", {".github/faultcast.yml": "versions:\n  tag_pattern: none"})
    add_bug_and_fix(repo)

    def twice():
        return [tables(repo.path, tmp_path / "out") for _ in range(2)]

    messages = fleet._attempt("shop", twice).messages
    assert (messages.count("No tag matches"), messages.count("Wrote 5 changes")) == (1, 2)
