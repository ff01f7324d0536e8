"""GitLab's side of retraining and forecasts: it fills the folder that the job keeps."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from faultcast.bot.forges.gitlab.job import GitLabJob
from faultcast.bot.forges.gitlab.published import MODEL_FOLDER, published_models
from faultcast.bot.report.forecast.formats import render_forecast
from faultcast.bot.report.forecast.schema import Forecast
from faultcast.bot.review.forge import NoModel, Severity
from faultcast.bot.review.model_sources import copy_model


class GitLabPublisher(Struct, frozen=True):
    job: GitLabJob

    @property
    def address(self) -> str:
        return self.job.pipeline.project_url

    def tell(self, severity: Severity, message: str) -> None:
        self.job.console.tell(severity, message)

    def summarise(self, markdown: str) -> None:
        self.job.console.write(markdown)

    def published_models(self) -> Iterator[Path | NoModel]:
        return published_models(self.job)

    def publish_model(self, folder: Path, which: str) -> None:
        copy_model(folder, self.job.results / MODEL_FOLDER)

    def publish_backtest(self, folder: Path) -> None:
        self.job.console.write(f"The backtest is among the job's artifacts, in {folder.name}/.")

    def publish_forecast(self, forecast: Forecast, page: Path) -> None:
        self.job.console.write(render_forecast(forecast, "text"))
        self.job.console.write(f"The map of all files is the job's artifact {page.name}.")
