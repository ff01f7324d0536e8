"""The models that scheduled pipelines of a trusted branch have left as job artifacts.

Any merge request can write to the package registry and to the cache, so neither holds a model.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from gitlab.v4.objects import ProjectPipeline

from faultcast.bot.clients.gitlab import API_ERRORS, describe, is_refused, status_of, with_retries
from faultcast.bot.forges.gitlab.job import RESULTS, GitLabJob
from faultcast.bot.review.archives import ArtifactError, receive, unpack
from faultcast.bot.review.forge import NoModel
from faultcast.models.storage.folders import MAX_MODEL_BYTES

RETRAINING_JOB = "faultcast-retrain"
RETRAINING_BRANCH = "faultcast-retrain"  # its pipelines hold none of the project's own jobs
MODEL_FOLDER = "model"
MAX_PIPELINES = 50


def published_models(job: GitLabJob) -> Iterator[Path | NoModel]:
    try:
        for job_id in _retraining_jobs(job):
            folder = job.scratch / f"model-{job_id}"
            try:
                with tempfile.TemporaryFile() as archive:
                    with_retries(partial(_download, job, job_id, archive))
                    unpack(archive, folder, MAX_MODEL_BYTES, f"{RESULTS}/{MODEL_FOLDER}/")
            except ArtifactError as error:
                yield NoModel(f"the trained one is unusable: {error}")
            else:
                yield folder if folder.exists() else NoModel("retraining has published none")
    except API_ERRORS as error:
        if is_refused(error):
            yield NoModel("the job has no GITLAB_TOKEN that may look for a trained one")
        else:
            yield NoModel(f"the trained one could not be fetched. {describe(error).rstrip('.')}")


def _retraining_jobs(job: GitLabJob) -> Iterator[int]:
    """The ids of trusted retraining jobs, newest first. A failed one holds the last good model."""
    pipelines = _scheduled_pipelines(job, RETRAINING_BRANCH)
    if pipelines and not _is_protected(job, RETRAINING_BRANCH):
        pipelines = []  # any developer could have made that branch and its schedule
    pipelines += _scheduled_pipelines(job, job.clone.default_branch)
    for pipeline in sorted(pipelines, key=lambda pipeline: -pipeline.id):
        for found in with_retries(partial(pipeline.jobs.list, get_all=True)):
            has_archive = found.attributes.get("artifacts_file")
            if found.name == RETRAINING_JOB and not found.tag and has_archive:
                yield found.id


def _scheduled_pipelines(job: GitLabJob, branch: str) -> list[ProjectPipeline]:
    pipelines = with_retries(
        lambda: job.project.pipelines.list(
            source="schedule", ref=branch, per_page=MAX_PIPELINES, get_all=False
        )
    )
    # A server ignores a filter that it does not know.
    return [
        pipeline
        for pipeline in pipelines
        if (pipeline.attributes.get("source"), pipeline.ref) == ("schedule", branch)
    ]


def _is_protected(job: GitLabJob, branch: str) -> bool:
    try:
        return bool(with_retries(lambda: job.project.branches.get(branch)).protected)
    except API_ERRORS as error:
        if status_of(error) == 404:
            return False
        raise


def _download(job: GitLabJob, job_id: int, archive: IO[bytes]) -> None:
    path = f"{job.project.jobs.path}/{job_id}/artifacts"
    receive(job.client.http_request("get", path, streamed=True), archive, MAX_MODEL_BYTES)
