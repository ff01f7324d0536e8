"""Finds the model to use. A change never gets to choose it."""

import os
from collections.abc import Iterator
from pathlib import Path

from faultcast.bot.review.forge import NoModel
from faultcast.bot.review.job import Job
from faultcast.models.storage.folders import MANIFEST_FILE


def find_models(
    job: Job, base: str, head: str, published: Iterator[Path | NoModel]
) -> Iterator[Path | NoModel]:
    """At least one answer, newest first. Each is fetched only when it is asked for."""
    if job.options.model_path:
        yield _given_model(job, job.options.model_path, base, head)
    else:
        yield from published
        yield NoModel("no trained one was found")


def _given_model(job: Job, given: Path, base: str, head: str) -> Path | NoModel:
    """A checkout holds what the change put there, so a committed model is read from base."""
    clone, workspace = job.clone, job.workspace.resolve()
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
            return NoModel("the one at the model path is not on the base branch")
    return path if (path / MANIFEST_FILE).is_file() else NoModel("the model path holds no model")
