"""Finds the model to use. A change never gets to choose it."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from faultcast.bot.review.forge import Console, NoModel
from faultcast.bot.review.job import Job
from faultcast.models.storage.folders import MANIFEST_FILE, ModelError

log = logging.getLogger(__name__)

Result = TypeVar("Result")


def find_models(
    job: Job, base: str, head: str, published: Iterator[Path | NoModel]
) -> Iterator[Path | NoModel]:
    """Models to try, newest first, or why there is none. Each is fetched only when needed."""
    if job.options.model_path:
        yield _given_model(job, job.options.model_path, base, head)
    else:
        yield from published
        yield NoModel("no trained one was found")


def with_best_model(
    models: Iterator[Path | NoModel], console: Console, use: Callable[[Path | None], Result]
) -> tuple[Result, list[str]]:
    """`use` gets the first model, or else None for the built-in one, with a note that says why."""
    model = next(models)
    if not isinstance(model, NoModel):
        try:
            return use(model), []
        except ModelError as error:
            console.tell("warning", str(error))
            model = NoModel("the trained one is damaged or does not fit this history or release")
    note = f"Used the built-in model, because {model.cause}."
    log.info("%s", note)
    return use(None), [note]


def copy_model(folder: Path, out: Path) -> None:
    """Put the model at `out`, in place of any that is there, without its hidden lock file."""
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(folder, out, ignore=shutil.ignore_patterns(".*"))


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
