"""One history that holds many kinds of path, content and commit, through every command."""

import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from faultcast.bot.cli.main import cli
from faultcast.bot.forges.github.main import run
from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.git.process import run_git
from faultcast.mining.synthetic.made_up import build_history
from tests.history.histories import fields, java
from tests.support.github_fixtures import github, waits  # noqa: F401
from tests.support.project import Project, read_outputs
from tests.support.repo import RepoBuilder

# path -> (the path as it is shown, how its text is saved)
SCORED = {
    'a b/q"t\tab.java': ('a b/q"t\tab.java', str.encode),
    "=Sum.java": ("=Sum.java", lambda text: text.encode("utf-8-sig")),
    "caf\udce9.java": ("caf\\xe9.java", lambda text: b"/*\xe9\0*/" + text.encode()),
    "Größe.java": ("Größe.java", lambda text: text.replace("\n", "\r").encode()),
    "one/src/main/java/A.java": ("one/src/main/java/A.java", lambda text: text.rstrip().encode()),
    "two/src/main/java/A.java": (
        "two/src/main/java/A.java",
        lambda text: f"<<<<<<< a\r\n{'(' * 5000}\r\n=======\r\n>>>>>>> b\r\n{text}".encode(),
    ),
}
SKIPPED = {
    "Long.java": ("over 100,000 lines", lambda text: text.encode() + b"\n" * 100_000),
    "Huge.java": ("over 1 MiB", lambda text: text.ljust(MAX_FILE_BYTES + 1).encode()),
    "Pointer.java": ("Git LFS pointer", lambda text: f"version https://git-lfs.\n{text}".encode()),
    "Wide.java": ("UTF-16", lambda text: text.encode("utf-16")),
    "Other.scala": ("language: Scala", str.encode),
}
SHOWN = sorted(shown for shown, _ in SCORED.values())


def version(*numbers):
    return {path: save(java(*fields(*numbers))) for path, (_, save) in (SCORED | SKIPPED).items()}


def fill(repo):
    (repo.path / "Link.java").symlink_to("Empty.java")
    repo.commit("", version(1) | {"Empty.java": "", "Folder.java/a.txt": "a"})
    repo.git("switch", "-qc", "side")
    repo.commit("Add two", version(1, 2), author="a[bot]", days=-900)
    repo.git("switch", "-q", "-")
    merge = repo.merge("side")
    repo.git("tag", "=1.0")
    return merge, repo.commit("=Fix crash", version(1, 3), days=90_000)


def faultcast(*arguments):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def check_report(report):
    files = {file["path"]: (file["lines_added"], file["lines_deleted"]) for file in report["files"]}
    assert files == dict.fromkeys(SHOWN, (1, 0))
    skipped = {file["path"]: file["reason"] for file in report["skipped"]}
    assert skipped == {path: reason for path, (reason, _) in SKIPPED.items()}


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_mine_and_score(tmp_path, object_format):
    repo = RepoBuilder(tmp_path / "repo", f"--object-format={object_format}", branch="stable")
    merge, fix = fill(repo)
    faultcast("mine", repo.path / "a b", "--out", out := tmp_path / "out")
    cells = sorted(f"'{path}" if path.startswith("=") else path for path in SHOWN)
    links = sorted((row["path"], row["fix"], row["inducing"]) for row in table(out / "links.csv"))
    assert links == [(path, fix, merge) for path in cells]
    files = [row for row in table(out / "files.csv") if row["version"] == "'=1.0"]
    assert sorted(row["path"] for row in files if row["defective"] == "1") == cells
    assert [row["path"] for row in files if row["defective"] == "0"] == ["Empty.java"]
    repo.git("switch", "-q", "--detach")
    repo.commit("Add four", version(1, 3, 4))
    check_report(json.loads(faultcast("score", repo.path, "--format", "json")))


def test_train_and_score(tmp_path):
    build_history(tmp_path / "made-up", changes=200, files=12)
    run_git(tmp_path, "clone", "-q", "made-up", "repo")
    repo = RepoBuilder(tmp_path / "repo")
    repo.time = int(repo.git("log", "-1", "--format=%ct"))
    _, fix = fill(repo)
    faultcast("train", repo.path, "--budget", 0.01, "--profile", "compact", "--device", "cpu")
    repo.commit("Add four", version(1, 3, 4))
    report = json.loads(faultcast("score", repo.path, "--base", fix, "--format", "json"))
    check_report(report)
    assert report["model"]["trained_until"] == fix
    assert [set(file["scores"]) for file in report["files"]] == [{"ldfr", "ada4dp"}] * len(SHOWN)


def test_action(repo, github, tmp_path):  # noqa: F811
    fill(repo)
    project = Project(repo, github, tmp_path)
    environment = project.environment(project.open_pull(version(1, 3, 4)))
    assert run(environment) == 0
    outputs = read_outputs(Path(environment["GITHUB_OUTPUT"]))
    check_report(json.loads(Path(outputs["report-path"]).read_bytes()))
    assert len(github.bodies()) == 1
