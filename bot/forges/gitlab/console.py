"""A GitLab job has its log, and no annotations or summary."""

from faultcast.bot.report.render.escape import visible
from faultcast.bot.review.forge import Severity
from faultcast.bot.review.job_log import JobLog


class LogConsole(JobLog):
    def tell(self, severity: Severity, message: str) -> None:
        self.write(f"{severity.capitalize()}: {visible(message)}")
