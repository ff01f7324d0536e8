"""GitLab's side of retraining: it fills the folder that the job keeps as its artifact."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from faultcast.bot.forges.gitlab.job import GitLabJob
from faultcast.bot.forges.gitlab.published import MODEL_FOLDER, published_models
from faultcast.bot.review.forge import NoModel, Severity
from faultcast.bot.review.retraining import copy_model


@dataclass(frozen=True)
class GitLabPublisher:
    job: GitLabJob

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
