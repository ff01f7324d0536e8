"""A team's project on the GitLab stand-in: merge requests, and the jobs of their pipelines."""

from itertools import count

import pytest

from faultcast.mining.git.process import run_git
from tests.support.gitlab import (
    FORK,
    FORK_ID,
    JOB_TOKEN,
    PROJECT,
    PROJECT_ID,
    TOKEN,
    FakeGitLab,
)
from tests.support.trackers import stamp


@pytest.fixture
def gitlab():
    with FakeGitLab() as stand_in:
        yield stand_in


def entry(iid, *labels, **fields):
    """An issue or a merge request, from day `iid`."""
    dates = {"created_at": stamp(iid), "updated_at": stamp(iid)}
    return {"iid": iid, "title": "Private", "labels": list(labels), **dates, **fields}


def tracker_variables(gitlab):
    return {"CI_SERVER_URL": gitlab.url, "CI_PROJECT_PATH": PROJECT, "GITLAB_TOKEN": TOKEN}


class GitLabProject:
    """A pipeline is the variables that its jobs share."""

    def __init__(self, repo, gitlab, folder):
        self.repo, self.gitlab, self.folder = repo, gitlab, folder
        self._pipeline_ids, self._folders = count(1), count(1)
        gitlab.git_dirs[PROJECT] = repo.path / ".git"

    def open(self, files, *, target="main", **options):
        iid = len(self.gitlab.merge_requests) + 1
        source = {"source_branch": f"topic-{iid}", "source_project_id": int(PROJECT_ID)}
        self.gitlab.merge_requests[iid] = entry(iid, state="opened", target_branch=target, **source)
        return self.push(iid, files, start=target, **options)

    def push(self, iid, files, *, start=None, kind="detached", from_fork=False):
        request, git = self.gitlab.merge_requests[iid], self.repo.git
        target = request["target_branch"]
        git("checkout", "-q", "--detach", start or request["sha"])
        commit = head = request["sha"] = self.repo.commit("Change things", files)
        git("update-ref", f"refs/merge-requests/{iid}/head", head)
        git("update-ref", f"refs/heads/{request['source_branch']}", head)
        if kind != "detached":
            git("checkout", "-q", "--detach", target)
            commit = self.repo.merge(head)
            git("update-ref", f"refs/merge-requests/{iid}/merge", commit)
        git("checkout", "-q", "main")
        event = {
            "IID": str(iid),
            "TITLE": "/close @all",
            "PROJECT_ID": PROJECT_ID,
            "PROJECT_URL": f"{self.gitlab.url}/{PROJECT}",
            "EVENT_TYPE": kind,
            "TARGET_BRANCH_NAME": target,
            "DIFF_BASE_SHA": git("merge-base", target, head),
            "SOURCE_BRANCH_SHA": "" if kind == "detached" else head,
            "TARGET_BRANCH_SHA": "" if kind == "detached" else git("rev-parse", target),
        }
        pipeline = self._pipeline("merge_request_event", commit, from_fork)
        return pipeline | {f"CI_MERGE_REQUEST_{name}": value for name, value in event.items()}

    def on_branch(self, source, branch="main"):
        pipeline = self._pipeline(source, self.repo.git("rev-parse", branch))
        return pipeline | {"CI_COMMIT_BRANCH": branch, "CI_JOB_NAME": "faultcast-retrain"}

    def job(self, pipeline, depth=1):
        """A new job's variables. Its checkout has only the pipeline's commit; 0 is all history."""
        workspace = self.folder / f"gitlab-job-{next(self._folders)}"
        workspace.mkdir()
        if depth is not None:
            commit, extent = pipeline["CI_COMMIT_SHA"], [f"--depth={depth}"] if depth else []
            run_git(workspace, "init", "-q")
            run_git(
                workspace, "fetch", "-q", *extent, self.repo.path.as_uri(), f"{commit}:refs/p/1"
            )
            run_git(workspace, "checkout", "-q", commit)
        return pipeline | {"CI_PROJECT_DIR": str(workspace)}

    def _pipeline(self, source, commit, from_fork=False):
        server, path = self.gitlab.url, FORK if from_fork else PROJECT
        with_login = server.replace("://", f"://gitlab-ci-token:{JOB_TOKEN}@")
        return {
            "GITLAB_CI": "true",
            "GITLAB_TOKEN": "" if from_fork else TOKEN,
            "CI_JOB_TOKEN": JOB_TOKEN,
            "CI_SERVER_URL": server,
            "CI_API_V4_URL": f"{server}/api/v4",
            "CI_PROJECT_ID": FORK_ID if from_fork else PROJECT_ID,
            "CI_PROJECT_PATH": path,
            "CI_PROJECT_URL": f"{server}/{path}",
            "CI_REPOSITORY_URL": f"{with_login}/{path}.git",
            "CI_DEFAULT_BRANCH": "trunk" if from_fork else "main",
            "CI_PIPELINE_ID": str(next(self._pipeline_ids)),
            "CI_PIPELINE_SOURCE": source,
            "CI_COMMIT_SHA": commit,
        }
