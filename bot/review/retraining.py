"""Trains on the branch where work lands, and names the model that is to be published."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, Protocol

from faultcast.bot.commands.backtest import backtest_repository
from faultcast.bot.commands.train import train_repository
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.backtest.page import render_markdown
from faultcast.bot.review.forecasting import ForecastPublisher, forecast_work, source_of
from faultcast.bot.review.forge import NoModel
from faultcast.bot.review.history import gather
from faultcast.bot.review.job import Job
from faultcast.bot.review.model_sources import find_models
from faultcast.bot.trackers import store
from faultcast.bot.workspace.cache import cache_folder
from faultcast.bot.workspace.opening import Source
from faultcast.mining.support.environment import lent_environment
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.folders import ModelError, read_manifest
from faultcast.models.training.options import TrainOptions

log = logging.getLogger(__name__)


class Publisher(ForecastPublisher, Protocol):
    def summarise(self, markdown: str) -> None: ...

    def publish_model(self, folder: Path, which: Literal["new", "previous"]) -> None:
        """The last call counts."""

    def publish_backtest(self, folder: Path) -> None: ...


def retrain(job: Job, publisher: Publisher) -> None:
    chosen = job.options
    publisher.summarise("## Faultcast retraining")
    gather(job)
    # Named before training starts, so that it is published again even if this process is killed.
    if last_good := _last_good_model(job, publisher):
        publisher.publish_model(last_good, "previous")
    source = source_of(job)
    new = job.scratch / "new-model"
    options = TrainOptions(profile=chosen.profile, device=chosen.device, budget=chosen.budget)
    stays = "The last good model stays." if last_good else "The built-in model stays."
    with _caching_only_trackers(job.scratch / "training-cache"):
        try:
            train_repository(source, new, options)
        except FaultcastError as error:
            forecast_work(job, publisher, last_good)  # which needs no training
            raise FaultcastError(f"{error} {stays}") from error
        publisher.publish_model(new, "new")
        publisher.summarise("The new model is ready.")
        forecast_work(job, publisher, new)
        _backtest(publisher, source, job.results / "backtest", options)


def _last_good_model(job: Job, publisher: Publisher) -> Path | None:
    for model in find_models(job, "HEAD", "HEAD", publisher.published_models()):
        if isinstance(model, NoModel):
            log.info("No earlier model here, because %s.", model.cause)
            continue
        try:
            read_manifest(model)
        except ModelError as error:
            log.warning("An earlier model is passed over. %s", error)
        else:
            return model
    return None


@contextmanager
def _caching_only_trackers(passing: Path) -> Iterator[None]:
    """Mining leaves up to a gigabyte, which every later job would have to restore."""
    lasting = cache_folder()

    def copy_trackers(source: Path, target: Path) -> None:
        with suppress(OSError):
            shutil.copytree(source / store.FOLDER, target / store.FOLDER, dirs_exist_ok=True)

    copy_trackers(lasting, passing)
    try:
        with lent_environment(FAULTCAST_CACHE=str(passing)):
            yield
    finally:
        copy_trackers(passing, lasting)


def _backtest(publisher: Publisher, source: Source, out: Path, options: TrainOptions) -> None:
    try:
        summary = backtest_repository(source, out, options)
    except Exception as error:  # the model is good whatever went wrong here
        publisher.tell("warning", f"There is no backtest. {describe(error)}")
    else:
        publisher.summarise(render_markdown(summary))
        publisher.publish_backtest(out)
