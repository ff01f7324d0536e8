"""The models that retraining has published as artifacts."""

from collections.abc import Iterator
from pathlib import Path

from faultcast.bot.clients.github import API_ERRORS, describe, is_forbidden
from faultcast.bot.forges.github.api.artifacts import download, trusted_artifacts
from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.review.archives import ArtifactError
from faultcast.bot.review.forge import NoModel
from faultcast.models.storage.folders import MAX_MODEL_BYTES


def published_models(job: GitHubJob) -> Iterator[Path | NoModel]:
    if job.context.is_gitea:  # it gives no digest to check an artifact by
        return
    try:
        for artifact in trusted_artifacts(job.api, job.clone.default_branch):
            folder = job.scratch / f"model-{artifact.id}"
            try:
                download(job.api, artifact, folder, MAX_MODEL_BYTES)
                yield folder
            except ArtifactError as error:
                yield NoModel(f"the trained one is unusable: {error}")
    except API_ERRORS as error:
        if is_forbidden(error):
            yield NoModel("the job lacks the actions: read permission to find a trained one")
        else:
            yield NoModel(f"the trained one could not be fetched. {describe(error).rstrip('.')}")
