"""Chooses the trackers from the settings and options, and joins what they know."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from faultcast.bot.settings.schema import GitHubSettings, GitLabSettings, Settings, TrackerSettings
from faultcast.bot.trackers.interface import Tracker
from faultcast.mining.fixes.fixlist import FixList, read_fix_list
from faultcast.mining.fixes.reports import BugReports


def build_finder_inputs(
    settings: Settings,
    issues: Path | None,
    fixes: Path | None,
    environ: Mapping[str, str],
    cache: Path,
) -> tuple[BugReports | None, FixList | None]:
    entries = settings.fixes + (read_fix_list(fixes).entries if fixes else ())
    joined = None
    for tracker in trackers_for(settings.tracker, issues, environ, cache):
        read = tracker.read()
        joined = replace(joined, reports={**joined.reports, **read.reports}) if joined else read
    return joined, FixList(entries) if entries else None


def trackers_for(
    settings: TrackerSettings, export: Path | None, environ: Mapping[str, str], cache: Path
) -> Iterator[Tracker]:
    """The trackers to read. If an export is given, it is the only one."""
    if export:
        from faultcast.bot.trackers.export import ExportedIssues

        yield ExportedIssues(export, settings)
        return
    if settings.github.enabled:
        yield from _github(settings.github, environ, cache)
    if settings.gitlab.enabled:
        yield from _gitlab(settings.gitlab, environ, cache)
    if settings.jira.url:
        from faultcast.bot.trackers.jira import JiraIssues

        yield JiraIssues(settings.jira.url, settings.jira, environ, cache)


def _github(settings: GitHubSettings, environ: Mapping[str, str], cache: Path) -> Iterator[Tracker]:
    in_action = environ.get("GITHUB_ACTIONS") == "true"
    if repository := settings.repository or (in_action and environ.get("GITHUB_REPOSITORY")):
        from faultcast.bot.clients.github import connect
        from faultcast.bot.trackers.github_issues import GitHubIssues

        api_url = environ.get("GITHUB_API_URL") or "https://api.github.com"
        client = connect(api_url, environ.get("GITHUB_TOKEN", "").strip())
        yield GitHubIssues(client, repository, settings, cache)


def _gitlab(settings: GitLabSettings, environ: Mapping[str, str], cache: Path) -> Iterator[Tracker]:
    token = environ.get("GITLAB_TOKEN", "").strip()  # a job's own token cannot read issues
    if project := settings.project or (token and environ.get("CI_PROJECT_PATH")):
        from faultcast.bot.clients.gitlab import connect
        from faultcast.bot.trackers.gitlab_issues import GitLabIssues

        yield GitLabIssues(connect(environ), project, settings, cache)
