"""Finds the results that the test job of a fork's pull request has left as an artifact.

Within one workflow, results travel as a job's output. A `workflow_run` job cannot read those.
"""

from faultcast.bot.clients.github import API_ERRORS, describe
from faultcast.bot.forges.github.api.artifacts import artifacts_named, download
from faultcast.bot.forges.github.api.pulls import PullRequest
from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.review.archives import ArtifactError
from faultcast.bot.verify.results import MAX_BYTES
from faultcast.mining.support.errors import FaultcastError

RESULTS_FILE = "tested.json"


def results_artifact(head: str) -> str:
    return f"faultcast-tested-{head}"


def uploaded_results(job: GitHubJob, pull: PullRequest) -> bytes | None:
    """Only the pull request's own repository counts, since any fork can hold the same commit."""
    source, folder = pull.head.repo and pull.head.repo.id, job.scratch / "tested"
    try:
        for artifact in artifacts_named(job.api, results_artifact(pull.head.sha)):
            if artifact.workflow_run and artifact.workflow_run.head_repository_id == source:
                download(job.api, artifact, folder, MAX_BYTES)
                return (folder / RESULTS_FILE).read_bytes()
    except API_ERRORS as error:
        raise FaultcastError(describe(error)) from error
    except ArtifactError as error:
        raise FaultcastError(f"Their artifact is unusable: {error}.") from error
    except OSError as error:
        raise FaultcastError(f"Their artifact holds no {RESULTS_FILE}.") from error
    return None
