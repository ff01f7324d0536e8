"""A team's repository on Gitea. Gitea starts its workflows, and act runs them."""

import json
import os
import subprocess
import sys

import yaml
from msgspec import Struct

from tests.servers.gitea import OWNER, wait_for
from tests.support.composite import ACTION, copy_source

# act reads every action that a workflow names, even in a step that it skips.
NOT_FOR_GITEA = """
runs:
  using: composite
  steps:
    - run: echo "::warning title=Faultcast::This step needs GitHub's own storage."; exit 1
      shell: bash
"""


class Run(Struct):
    has_passed: bool
    log: str


class Team:
    def __init__(self, gitea, repo, runner_cache, name, private=True):
        self.gitea, self.repo, self.runner_cache, self.name = gitea, repo, runner_cache, name
        self.home = repo.path.parent
        gitea.api("POST", "/user/repos", name=name, private=private, default_branch="main")
        gitea.register_runner(name)

    def api(self, method, path, **body):
        return self.gitea.api(method, f"/repos/{OWNER}/{self.name}{path}", **body)

    def push(self, files, branch="topic"):
        self.repo.git("checkout", "-q", "-B", branch)
        commit = self.repo.commit("Change things", files)
        self.repo.git("push", "-q", self.gitea.push_address(self.name), branch)
        wait_for(lambda: commit in str(self.api("GET", "/branches")), "branch")  # it takes a moment
        return commit

    def open_pull(self, files):
        self.push(files)
        self.api("POST", "/pulls", base="main", head="topic", title="A change")

    def comment(self):
        [comment] = self.api("GET", "/issues/1/comments")
        return comment

    def labels(self):
        return [label["name"] for label in self.api("GET", "/issues/1/labels")]

    def run_next(self):
        """The whole workflow of the next job that Gitea hands out, with its event and token."""
        task = self.gitea.next_task()
        context = task["context"]
        workflow = self.repo.path / ".github/workflows" / context["workflow"]
        done = subprocess.run(
            ["act", context["event_name"], "--workflows", workflow, *self._act_options(context)],
            cwd=self.repo.path,
            env=self._machine(context["token"]),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        print(done.stdout)
        has_passed = done.returncode == 0
        self.gitea.finish(task, has_passed)
        for _ in list(yaml.safe_load(workflow.read_text())["jobs"])[1:] if has_passed else ():
            self.gitea.finish(self.gitea.next_task(), has_passed)
        assert "::warning title=Faultcast::" not in done.stdout
        return Run(has_passed, done.stdout)

    def _machine(self, token):
        ours = {"HOME": str(self.home), "PYTHON": sys.executable, "OMP_NUM_THREADS": "1"}
        offline = {"ACT_DISABLE_VERSION_CHECK": "1", "PIP_NO_INDEX": "1"}
        return {"PATH": os.environ["PATH"], "GITHUB_TOKEN": token} | ours | offline

    def _act_options(self, context):
        event = self.home / "event.json"
        event.write_text(json.dumps(context["event"]))
        variables = ("api_url", "server_url", "repository", "run_id", "ref")
        return [
            *("--eventpath", event, "--secret", "GITHUB_TOKEN"),
            *("--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-"),
            *("--action-cache-path", self.runner_cache, "--action-offline-mode"),
            *("--github-instance", self.gitea.url.removeprefix("http://")),
            *("--no-cache-server", "--cache-server-addr", "127.0.0.1"),
            *("--artifact-server-addr", "127.0.0.1"),
            *(f"--env=GITHUB_{name.upper()}={context[name].rstrip('/')}" for name in variables),
            f"--env=SHA_REF={context['sha']}",
            *(f"--local-repository={name}={folder}" for name, folder in self._actions().items()),
        ]

    def _actions(self):
        """The folder of each action, so that act downloads none."""
        folders = {"OWNER/faultcast@main": self._copy_of_faultcast()}
        for step in ACTION["runs"]["steps"]:
            if "uses" in step:
                path, commit = step["uses"].split("@")
                (self.home / path).mkdir(parents=True, exist_ok=True)
                (self.home / path / "action.yml").write_text(NOT_FOR_GITEA)
                repository = "/".join(path.split("/")[:2])
                folders[f"{repository}@{commit}"] = self.home / repository
        return folders

    def _copy_of_faultcast(self):
        copy = self.runner_cache / "faultcast"
        if not copy.exists():
            copy_source(copy)
        return copy
