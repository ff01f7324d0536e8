"""Trains on the default branch and names the model that the workflow is to publish."""

import logging
import shutil
from pathlib import Path

from faultcast.bot.commands.backtest import backtest_repository
from faultcast.bot.commands.train import train_repository
from faultcast.bot.forges.github.api.artifacts import TRUSTED_EVENTS
from faultcast.bot.forges.github.history import gather
from faultcast.bot.forges.github.job import Job
from faultcast.bot.forges.github.model_sources import find_models
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.backtest.page import render_markdown
from faultcast.bot.review.forge import NoModel
from faultcast.bot.workspace.opening import Source
from faultcast.mining.git.fetch import ScratchClone
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.folders import ModelError, read_manifest
from faultcast.models.training.options import TrainOptions

logger = logging.getLogger(__name__)


def retrain(job: Job) -> None:
    inputs, runner, workspace = job.inputs, job.runner, job.context.workspace
    runner.summarise("## Faultcast retraining")
    _warn_if_untrusted(job)
    clone = gather(job)
    # Named before training starts, so that it is published again even if this process is killed.
    if last_good := _last_good_model(job, clone):
        runner.output("model-path", last_good)
        runner.output("model", "previous")
    source = Source(
        clone.folder,
        issues=inputs.issues and workspace / inputs.issues,
        fixes=inputs.fixes and workspace / inputs.fixes,
    )
    options = TrainOptions(profile=inputs.profile, device=inputs.device, budget=inputs.budget)
    stays = "The last good model stays." if last_good else "The built-in model stays."
    try:
        manifest = train_repository(source, job.results / "model", options)
    except FaultcastError as error:
        raise FaultcastError(f"{error} {stays}") from error
    if manifest.loses_to_builtin:
        runner.tell("warning", f"The new model lost to the built-in one on validation. {stays}")
    else:
        runner.output("model-path", job.results / "model")
        runner.output("model", "new")
        runner.summarise("The new model is ready: it did not lose to the built-in one.")
    _backtest(job, source, options)


def _warn_if_untrusted(job: Job) -> None:
    context = job.context
    on_default = context.ref == f"refs/heads/{job.default_branch}"
    if job.inputs.publish and not (on_default and context.event_name in TRUSTED_EVENTS):
        job.runner.tell(
            "warning",
            "Pull requests will ignore this run's model. They trust only runs on the default "
            "branch that a schedule, a push or a person started.",
        )


def _last_good_model(job: Job, clone: ScratchClone) -> Path | None:
    for model in find_models(job, clone, "HEAD", "HEAD"):
        if isinstance(model, NoModel):
            logger.info("No earlier model here, because %s.", model.cause)
            continue
        try:
            read_manifest(model)
        except ModelError as error:
            logger.warning("An earlier model is passed over. %s", error)
        else:
            return Path(shutil.copytree(model, job.results / "previous-model"))
    return None


def _backtest(job: Job, source: Source, options: TrainOptions) -> None:
    out = job.results / "backtest"
    try:
        summary = backtest_repository(source, out, options)
    except Exception as error:  # the model is good whatever went wrong here
        job.runner.tell("warning", f"There is no backtest. {describe(error)}")
    else:
        job.runner.summarise(render_markdown(summary))
        job.runner.output("backtest-path", out)
