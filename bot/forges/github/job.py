"""Everything that one run of the action works with, built once."""

from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.forges.github.environment import Context, Inputs
from faultcast.bot.forges.github.links import GitHubLinks
from faultcast.bot.forges.github.runner import Runner
from faultcast.bot.review.job import Job


class GitHubJob(Job, frozen=True):
    how_to_allow_fetching = "Give the job `contents: read`, or check out with `fetch-depth: 0`."

    options: Inputs
    context: Context
    runner: Runner
    api: RepositoryApi

    def links(self, head: str, pull_number: int | None = None) -> GitHubLinks:
        return GitHubLinks(self.context.repository_url, head, pull_number, self.context.is_gitea)
