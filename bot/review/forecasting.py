"""Forecasts in a pipeline: the whole one after retraining, and the view of a release."""

from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from faultcast.bot.commands.forecast import forecast_repository
from faultcast.bot.messages.errors import describe
from faultcast.bot.report.forecast.formats import render_forecast
from faultcast.bot.report.forecast.schema import Forecast
from faultcast.bot.review.forge import Console, NoModel
from faultcast.bot.review.history import find_base, gather
from faultcast.bot.review.job import Job
from faultcast.bot.review.model_sources import find_models, with_best_model
from faultcast.bot.review.releases import is_release, previous_release
from faultcast.bot.settings.reading import read_settings
from faultcast.bot.workspace.opening import Source
from faultcast.mining.git.repository import open_repository
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.storage.folders import ModelError

PAGE = "faultcast-forecast.html"


class ForecastPublisher(Console, Protocol):
    @property
    def address(self) -> str:
        """The repository's, on the web."""

    def published_models(self) -> Iterator[Path | NoModel]:
        """The models that earlier runs have published, newest first."""

    def publish_forecast(self, forecast: Forecast, page: Path) -> None: ...


def source_of(job: Job) -> Source:
    issues = job.options.issues and job.workspace / job.options.issues
    fixes = job.options.fixes and job.workspace / job.options.fixes
    return Source(job.clone.folder, issues=issues, fixes=fixes)


def forecast_work(job: Job, publisher: ForecastPublisher, model: Path | None) -> None:
    """Publish a forecast of the branch where work lands. A failure gives only a warning."""
    try:
        _publish(job, publisher, forecast_repository(source_of(job), None, model))
    except Exception as error:
        publisher.tell("warning", f"There is no forecast. {describe(error)}")


def forecast_release(job: Job, publisher: ForecastPublisher, tag: str) -> None:
    """Publish a forecast of what changed since the previous release, or of all if it has none."""
    gather(job, commits=[job.commit])
    head = find_base(job.clone, [job.commit])
    with open_repository(job.clone.folder) as repository:
        pattern = read_settings(repository, head).versions.tag_pattern
        since = previous_release(repository, tag, head, pattern)
    if not is_release(tag, pattern):
        publisher.tell("notice", f"The tag {tag} names no release. Faultcast did nothing.")
        return
    source = replace(source_of(job), until=head)
    forecast, _ = with_best_model(
        find_models(job, head, head, publisher.published_models()),
        publisher,
        lambda model: _forecast_with_or_without_trackers(source, since, model, publisher),
    )
    _publish(job, publisher, forecast)


def _forecast_with_or_without_trackers(
    source: Source, since: str | None, model: Path | None, console: Console
) -> Forecast:
    """A tag's job may lack the tracker's token, which GitLab gives only to protected tags."""
    try:
        return forecast_repository(source, since, model)
    except ModelError:
        raise
    except FaultcastError as error:
        # If the tracker was not the cause, this raises the same error.
        forecast = forecast_repository(replace(source, reads_trackers=False), since, model)
        console.tell("warning", f"{error} This forecast finds fixes by commit messages alone.")
        return forecast


def _publish(job: Job, publisher: ForecastPublisher, forecast: Forecast) -> None:
    linked = forecast.model_copy(update={"address": publisher.address})
    page = job.results / PAGE
    page.write_text(render_forecast(linked, "html"), encoding="utf-8")
    publisher.publish_forecast(forecast, page)
