"""Finds the model to use. A pull request never gets to choose it."""

import os
from collections.abc import Iterator
from pathlib import Path

from faultcast.bot.clients.github import API_ERRORS, describe, is_forbidden
from faultcast.bot.forges.github.api.artifacts import ArtifactError, download, trusted_artifacts
from faultcast.bot.forges.github.job import Job
from faultcast.bot.review.forge import NoModel
from faultcast.mining.git.fetch import ScratchClone
from faultcast.models.storage.folders import MANIFEST_FILE, MAX_MODEL_BYTES


def find_models(job: Job, clone: ScratchClone, base: str, head: str) -> Iterator[Path | NoModel]:
    """At least one answer, newest first. Each is fetched only when it is asked for."""
    if job.inputs.model_path:
        yield _given_model(job, job.inputs.model_path, clone, base, head)
        return
    try:
        for artifact in trusted_artifacts(job.api, job.default_branch):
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
    yield NoModel("no trained one was found")


def _given_model(
    job: Job, given: Path, clone: ScratchClone, base: str, head: str
) -> Path | NoModel:
    """A checkout holds what the pull request put there, so a committed model is read from base."""
    workspace = job.context.workspace.resolve()
    path = Path(os.path.normpath(workspace / given))
    if path.is_relative_to(workspace):
        checkouts = (
            folder
            for folder in reversed(path.parents)
            if folder.is_relative_to(workspace) and (folder / ".git").exists()
        )
        inside = path.relative_to(next(checkouts, workspace))
        manifest = (inside / MANIFEST_FILE).as_posix()
        if clone.has_file(base, manifest):
            clone.export(base, "/".join(inside.parts), job.scratch / "model")
            return job.scratch / "model"
        if clone.has_file(head, manifest) or path.resolve() != path:
            return NoModel("the one in model-path is not on the base branch")
    return path if (path / MANIFEST_FILE).is_file() else NoModel("model-path holds no model")
