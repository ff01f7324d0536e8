"""What `verify` keeps from the test command, what it cleans up, and what CI accepts from it."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.verify.projects import PYTHON_SCRIPT, RUN_SCRIPT, answers, python_change, snapshot


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_nothing_outlives_a_kill(repo, tmp_path, temporary, ending):
    child = tmp_path / "child"
    python_change(repo)
    before = snapshot(repo.path)
    line = f"{' '.join(RUN_SCRIPT)} || {{ sleep 600 & echo $! > {child}; wait; }}"
    command = [sys.executable, "-m", "faultcast", "verify", repo.path, "--base", "main"]
    with subprocess.Popen(
        [*command, "--", "sh", "-c", line],
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        env=os.environ | {"GITHUB_EVENT_NAME": "pull_request"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: child.exists() and child.read_text())
        os.killpg(process.pid, ending)
    wait_until(
        lambda: has_ended(int(child.read_text())) and not list(temporary.glob("faultcast-*"))
    )
    assert snapshot(repo.path) == before


def test_the_command_gets_no_token(verify, repo, tmp_path, monkeypatch):
    python_change(repo)
    token = "a-made-up-value-of-some-length"
    for name in ("GITHUB_TOKEN", "CI_JOB_TOKEN", "INPUT_TOKEN", "JIRA_API_TOKEN", "npm_token"):
        monkeypatch.setenv(name, token)
    monkeypatch.setenv("MIRROR", f"https://bot:{token}@example.com")
    monkeypatch.setenv("GITHUB_ENV", "steering")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "false")
    repo.git("config", "http.extraheader", token)
    verify(["sh", "-c", f"env > {tmp_path}/seen; git config -l >> {tmp_path}/seen"])
    seen = (tmp_path / "seen").read_text()
    assert token not in seen
    assert "steering" not in seen
    assert "TOKENIZERS_PARALLELISM=false" in seen


@pytest.mark.parametrize("event", ["pull_request_target", "workflow_run"])
def test_privileged_events_are_refused(verify, repo, tmp_path, monkeypatch, event):
    python_change(repo)
    monkeypatch.setenv("GITHUB_EVENT_NAME", event)
    code, _, err = verify(["touch", tmp_path / "ran"])
    assert code == 2
    assert event in err
    assert not (tmp_path / "ran").exists()


def test_tests_that_write_files_and_use_git_reach_only_the_copy(verify, repo):
    litter = (
        "import os\nassert not os.system('git describe --tags && echo 1 > link && git add -A')\n"
    )
    python_change(repo, litter + PYTHON_SCRIPT)
    repo.git("tag", "v1")
    (repo.path / "notes.txt").write_text("mine")
    (repo.path / "link").symlink_to(repo.path / "notes.txt")
    assert answers(verify(RUN_SCRIPT).out) == {"fits": "noticed", "fee": "unnoticed"}


def test_build_output_behind_a_link_stays(verify, repo, tmp_path):
    python_change(repo, "open('target/built', 'w')\n" + PYTHON_SCRIPT)
    (tmp_path / "fast-disk").mkdir()
    (repo.path / "target").symlink_to(tmp_path / "fast-disk")
    assert answers(verify(RUN_SCRIPT).out)["fee"] == "unnoticed"
    assert not list((tmp_path / "fast-disk").iterdir())


def test_results_give_another_job_the_same_report(verify, faultcast, repo, tmp_path):
    python_change(repo)
    file = tmp_path / "results.json"
    verified = verify(RUN_SCRIPT, "--head", "HEAD", "--results", file).out
    score = ("score", repo.path, "--base", "main", "--format", "json", "--results", file)
    assert faultcast(*score).out == verified

    results = json.loads(file.read_text())
    answer = next(iter(results["checks"].values()))
    file.write_text(json.dumps(results | {"checks": results["checks"] | {"0" * 16: answer}}))
    assert faultcast(*score).out == verified

    for wrong in (
        {"head": "0" * 40},
        {"risk": 0},
        {"checks": {"LGTM": answer}},
        {"checks": {"0": {"tested": "LGTM"}}},
        {"checks": {"0": answer | {"text": "LGTM"}}},
    ):
        file.write_text(json.dumps(results | wrong))
        code, out, err = faultcast(*score)
        assert (code, out) == (2, "")
        assert "LGTM" not in err
