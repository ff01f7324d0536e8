"""Everything that one GitLab job works with, built once."""

from gitlab import Gitlab
from gitlab.v4.objects import Project

from faultcast.bot.forges.gitlab.console import LogConsole
from faultcast.bot.forges.gitlab.environment import Pipeline
from faultcast.bot.review.job import Job

RESULTS = "faultcast-results"  # in the project's folder, since artifacts can be nowhere else
TESTED = "faultcast-tested.json"  # a test job's artifact, in the same place


class GitLabJob(Job, frozen=True):
    how_to_allow_fetching = "Let the job's token read the target project, or set GIT_DEPTH to 0."

    pipeline: Pipeline
    console: LogConsole
    client: Gitlab

    @property
    def project(self) -> Project:
        return self.client.projects.get(self.pipeline.target_id, lazy=True)
