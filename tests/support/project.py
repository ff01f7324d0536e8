"""A team's repository on the GitHub stand-in: pull requests, events and workflow runs."""

import copy
import json
import re
from itertools import count
from pathlib import Path

from msgspec import Struct

from faultcast.mining.git.process import run_git
from tests.support.github import REPOSITORY, REPOSITORY_ID, TOKEN
from tests.support.github_specs import PACKAGES, example_events, overlay

HOME = {"id": REPOSITORY_ID, "full_name": REPOSITORY, "default_branch": "main"}
FORK = {"id": REPOSITORY_ID + 1, "full_name": "visitor/shop", "default_branch": "main"}


class Trigger(Struct):
    name: str
    payload: dict
    sha: str
    ref: str
    run_id: int


class Project:
    def __init__(self, repo, github, folder):
        self.repo, self.github, self.folder = repo, github, folder
        self._run_ids, self._folders = count(1), count(1)
        github.git_dir = repo.path / ".git"

    def open_pull(self, files, *, base="main", source=HOME, start=None):
        number = len(self.github.pulls) + 1
        owner, base_sha = source["full_name"].split("/")[0], self.repo.git("rev-parse", base)
        branch = f"topic-{number}"
        self.github.pulls[number] = {
            "number": number,
            "state": "open",
            "title": "Ask @octocat\n::error::x",
            "labels": [],
            "base": {"ref": base, "sha": base_sha, "repo": HOME},
            "head": {"ref": branch, "label": f"{owner}:{branch}", "repo": source},
        }
        return self.push(number, files, start=start or base_sha, action="opened")

    def push(self, number, files, *, start=None, action="synchronize"):
        """Add a commit to the pull request. With `start`, it is a force-push."""
        pull, git = self.github.pulls[number], self.repo.git
        git("checkout", "-q", "--detach", start or pull["head"]["sha"])
        head = pull["head"]["sha"] = self.repo.commit("Change things", files)
        git("update-ref", f"refs/pull/{number}/head", head)
        if pull["head"]["repo"] is HOME:
            git("update-ref", f"refs/heads/{pull['head']['ref']}", head)
        git("checkout", "-q", "--detach", pull["base"]["ref"])
        merge = self.repo.merge(head)
        git("update-ref", f"refs/pull/{number}/merge", merge)
        git("checkout", "-q", "main")
        payload = {"action": action, "number": number, "pull_request": copy.deepcopy(pull)}
        return self.trigger("pull_request", payload, merge, f"refs/pull/{number}/merge")

    def finished_run(self, trigger):
        head = trigger.payload["pull_request"]["head"]
        run = {
            "event": trigger.name,
            "head_sha": head["sha"],
            "head_branch": head["ref"],
            "head_repository": {"id": head["repo"]["id"], "full_name": head["repo"]["full_name"]},
            "pull_requests": [],
        }
        return self.trigger("workflow_run", {"action": "completed", "workflow_run": run})

    def push_to_main(self, files):
        before, after = self.repo.git("rev-parse", "main"), self.repo.commit("Land things", files)
        return self.trigger("push", {"before": before, "after": after})

    def schedule(self):
        """Older servers send nothing but the schedule."""
        trigger = self.trigger("schedule", {})
        trigger.payload = {"schedule": "17 3 * * 1"}
        return trigger

    def trigger(self, name, payload, sha=None, ref="refs/heads/main"):
        """Where GitHub's example events are installed, the payload is a whole one of those."""
        payload = payload | {"repository": HOME}
        if PACKAGES.exists() and name in example_events():
            examples = example_events()[name]
            example = next(e for e in examples if e.get("action") == payload.get("action"))
            payload = overlay(example, payload)
        sha = sha or self.repo.git("rev-parse", "main")
        return Trigger(name, payload, sha, ref, next(self._run_ids))

    def environment(self, trigger, checkout="shallow"):
        """A new job's variables. `checkout` is "shallow" (GitHub's default), "whole" or None."""
        folder = self.folder / f"job-{next(self._folders)}"
        workspace = folder / "workspace"
        workspace.mkdir(parents=True)
        (folder / "temp").mkdir()
        (folder / "event.json").write_text(json.dumps(trigger.payload))
        if checkout:
            whole = ["+refs/heads/*:refs/remotes/origin/*"]
            hash_name = self.repo.git("rev-parse", "--show-object-format")
            run_git(workspace, "init", "-q", f"--object-format={hash_name}")
            extent = whole if checkout == "whole" else ["--depth=1"]
            run_git(workspace, "fetch", "-q", self.repo.path.as_uri(), trigger.sha, *extent)
            run_git(workspace, "checkout", "-q", trigger.sha)
        pull = trigger.payload.get("pull_request")
        return {
            "GITHUB_BASE_REF": pull["base"]["ref"] if pull else "",
            "GITHUB_HEAD_REF": pull["head"]["ref"] if pull else "",
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_TOKEN": TOKEN,
            "GITHUB_EVENT_NAME": trigger.name,
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "GITHUB_SHA": trigger.sha,
            "GITHUB_REF": trigger.ref,
            "GITHUB_RUN_ID": str(trigger.run_id),
            "GITHUB_WORKSPACE": str(workspace),
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_STEP_SUMMARY": str(folder / "summary"),
            "RUNNER_TEMP": str(folder / "temp"),
        }


class Outcome(Struct):
    status: int
    outputs: dict
    summary: str
    log: str


def read_text(path):
    return path.read_text("utf-8") if path.exists() else ""


def read_outputs(path):
    """GITHUB_OUTPUT, as the runner reads it."""
    entries = re.finditer(
        r"^([\w-]+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)$", read_text(path), re.M | re.S
    )
    return {entry[1]: entry[2] if entry[3] is None else entry[4] for entry in entries}


def java(name, methods=1):
    body = "".join(f"  int m{n}(int x) {{\n    return x + {n};\n  }}\n" for n in range(methods))
    return f"class {name} {{\n{body}}}\n"


def report_of(outcome):
    return json.loads(Path(outcome.outputs["report-path"]).read_text("utf-8"))


def scored_paths(outcome):
    return sorted(file["path"] for file in report_of(outcome)["files"])
