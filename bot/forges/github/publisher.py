"""GitHub's side of retraining and forecasts: it names what action.yml uploads."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.forges.github.published import published_models
from faultcast.bot.report.forecast.formats import render_forecast
from faultcast.bot.report.forecast.schema import Forecast
from faultcast.bot.review.forge import NoModel, Severity
from faultcast.bot.review.model_sources import copy_model

# 90 days of weekly models of this size fill the smallest plan's 500 MB.
LARGE_MODEL_BYTES = 30_000_000
LARGE_MODEL_DAYS = 15  # outlasts one missed week


class GitHubPublisher(Struct, frozen=True):
    job: GitHubJob

    @property
    def address(self) -> str:
        return self.job.context.repository_url

    def tell(self, severity: Severity, message: str) -> None:
        self.job.runner.tell(severity, message)

    def summarise(self, markdown: str) -> None:
        self.job.runner.summarise(markdown)

    def published_models(self) -> Iterator[Path | NoModel]:
        return published_models(self.job)

    def publish_model(self, folder: Path, which: str) -> None:
        runner = self.job.runner
        out = self.job.results / f"{which}-model"
        copy_model(folder, out)
        is_large = sum(file.stat().st_size for file in out.rglob("*")) > LARGE_MODEL_BYTES
        days = self.job.options.retention_days or (LARGE_MODEL_DAYS if is_large else "")
        runner.output("model-path", out)
        runner.output("model", which)
        runner.output("retention-days", days)

    def publish_backtest(self, folder: Path) -> None:
        self.job.runner.output("backtest-path", folder)

    def publish_forecast(self, forecast: Forecast, page: Path) -> None:
        links = self.job.links(forecast.at)
        self.summarise(render_forecast(forecast, "markdown", links=links))
        if self.job.options.publish:
            self.summarise(f"The map of all files is this run's artifact `{page.name}`.")
        self.job.runner.output("forecast-path", page)
