"""Times the action's steps on a bare runner: python -m tests.action.measure_speed --help.

It is a benchmark, and lies here because it runs on the tests' own tools.
The steps are action.yml's own, run against the tests' stand-in for GitHub, and pip really installs.
The server and the cache are on this machine, so the times leave out the network: see the bytes.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.timing import FOLDER, print_header, print_row
from faultcast.mining.git.process import decode, run_git
from faultcast.mining.scope.production import Scope
from tests.support.composite import run_action
from tests.support.documented import ROOT
from tests.support.github import FakeGitHub
from tests.support.project import HOME, Project, Trigger, report_of
from tests.support.repo import RepoBuilder

RELEASE = "948d636"


@click.command()
@click.argument("repo", type=FOLDER)
@click.option("--against", default=RELEASE, show_default=True, help="The commit to compare with.")
@click.option("--behind", default=20, show_default=True, help="Changes since the cache was saved.")
def main(repo: Path, against: str, behind: int) -> None:
    """Score REPO's latest change to production code as a pull request, with the built-in model."""
    with tempfile.TemporaryDirectory() as name, FakeGitHub() as github:
        folder = Path(name)
        release = folder / "release"
        run_git(ROOT, "clone", "-q", "--shared", "--no-checkout", ".", str(release))
        run_git(release, "checkout", "-q", against)
        project = Project(_serve(repo, folder / "server"), github, folder)
        head = next(_production_changes(project.repo))
        print_header("Run", "Steps (s)", "Ratio", "Fetched (MB)", "Share", "From the cache (MB)")
        first: list[float] = []

        def measure(title: str, trigger: Trigger, source: Path = ROOT) -> None:
            seconds, fetched, restored = _play(project, trigger, source, folder / "runner")
            first.extend([] if first else [seconds, fetched])
            time_cells = f"{seconds:.1f}", f"{seconds / first[0]:.2f}"
            byte_cells = (
                f"{fetched / 1e6:.2f}",
                f"{fetched / first[1]:.1%}",
                f"{restored / 1e6:.0f}",
            )
            print_row(title, *time_cells, *byte_cells)

        measure(f"Pull request, at {against}", _open_pull(project, head), release)
        measure("Pull request, cold", _open_pull(project, head))
        measure("Push that fills the cache", _push(project, f"{head}~{behind + 1}"))
        measure("Pull request, warm", _open_pull(project, head))


def _play(project: Project, trigger: Trigger, source: Path, runner: Path) -> tuple[float, int, int]:
    """Seconds, bytes from git, and bytes from the cache."""
    github = project.github
    shutil.rmtree(runner, ignore_errors=True)
    places = ("RUNNER_TEMP", "RUNNER_TOOL_CACHE", "XDG_CACHE_HOME")  # the last for pip's cache
    for place in places:
        (runner / place).mkdir(parents=True)
    environment = project.environment(trigger, None) | {it: str(runner / it) for it in places}
    github.git_bytes, github.restored = 0, []
    started = time.perf_counter()
    outcome = run_action(github, environment, {}, source)
    seconds = time.perf_counter() - started
    if not outcome.outputs["report-path"] or (
        trigger.name != "push" and not report_of(outcome)["files"]
    ):
        raise click.ClickException(f"Nothing was scored:\n{outcome.log}")
    return seconds, github.git_bytes, sum(len(github.archives[it["id"]]) for it in github.restored)


def _serve(repo: Path, folder: Path) -> RepoBuilder:
    """A packed copy of the default branch. A mirror may lack large files, which are left out."""
    server = RepoBuilder(folder)
    objects = decode(run_git(repo, "rev-parse", "--path-format=absolute", "--git-path", "objects"))
    (alternates := folder / ".git/objects/info/alternates").write_text(objects)
    tip = decode(run_git(repo, "rev-parse", "HEAD")).strip()
    server.git("update-ref", "refs/heads/main", tip)
    listing = server.git("rev-list", "--objects", "--missing=print", "--quiet", "main")
    if missing := {os.fsencode(line[1:]) for line in listing.split()}:
        lines = run_git(folder, "fast-export", "--no-data", "--reencode=yes", "main").split(b"\n")
        kept = (it for it in lines if not (it.startswith(b"M ") and it[9:49] in missing))
        run_git(folder, "fast-import", "--quiet", "--force", stdin=b"\n".join(kept))
        server.git("reflog", "expire", "--expire=now", "--all")
    server.git("repack", "-a", "-d", "-q", "--write-bitmap-index")
    alternates.unlink()
    server.time = int(server.git("log", "-1", "--format=%ct"))
    return server


def _production_changes(server: RepoBuilder) -> Iterator[str]:
    for commit in server.git("rev-list", "--first-parent", "main").split():
        paths = server.git(
            "diff-tree", "-r", "--name-only", "--diff-filter=M", f"{commit}^", commit
        )
        if any(it.endswith(".java") and not Scope().skip_reason(it) for it in paths.split("\n")):
            yield commit


def _open_pull(project: Project, head: str) -> Trigger:
    git = project.repo.git
    base = git("rev-parse", f"{head}^")
    merge = git("commit-tree", "-p", base, "-p", head, "-m", "Merge", f"{head}^{{tree}}")
    git("update-ref", "refs/heads/main", base)
    git("update-ref", "refs/pull/1/merge", merge)
    pull = project.github.pulls[1] = {
        "number": 1,
        "state": "open",
        "base": {"ref": "main", "sha": base, "repo": HOME},
        "head": {"ref": "topic", "sha": head, "repo": HOME},
    }
    payload = {"action": "opened", "pull_request": pull}
    return project.trigger("pull_request", payload, merge, "refs/pull/1/merge")


def _push(project: Project, revision: str) -> Trigger:
    before, after = project.repo.git("rev-parse", f"{revision}^", revision).split()
    project.repo.git("update-ref", "refs/heads/main", after)
    return project.trigger("push", {"before": before, "after": after})


if __name__ == "__main__":
    main()
