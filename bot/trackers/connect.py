"""Gathers what the fix finder needs from the settings, the options and the trackers."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from bot.settings import Settings, TrackerSettings
from mining.fixes.fixlist import FixList, read_fix_list
from mining.fixes.reports import BugKinds, BugReports


def build_finder_inputs(
    settings: Settings,
    issues: Path | None,
    fixes: Path | None,
    environ: Mapping[str, str],
    cache: Path,
) -> tuple[BugReports | None, FixList | None]:
    """An export stands in for the live trackers, so with `issues` nothing is fetched."""
    entries = settings.fixes + (read_fix_list(fixes).entries if fixes else ())
    tracker = settings.tracker
    reports = _exported(issues, tracker) if issues else _fetched(tracker, environ, cache)
    return reports, FixList(entries) if entries else None


def _exported(path: Path, tracker: TrackerSettings) -> BugReports:
    from mining.fixes.export import read_export

    labels = BugKinds(tracker.github.labels)
    types = BugKinds(tracker.jira.types + tracker.github.types)
    reports = read_export(path, labels, types, tracker.date_format)
    return replace(reports, repository=reports.repository or tracker.github.repository)


def _fetched(
    tracker: TrackerSettings, environ: Mapping[str, str], cache: Path
) -> BugReports | None:
    reports = None
    in_action = environ.get("GITHUB_ACTIONS") == "true"
    repository = tracker.github.repository or (in_action and environ.get("GITHUB_REPOSITORY"))
    if repository and tracker.github.enabled:
        from bot.github.client import connect
        from bot.trackers.github_issues import fetch_github

        api_url = environ.get("GITHUB_API_URL") or "https://api.github.com"
        client = connect(api_url, environ.get("GITHUB_TOKEN", "").strip())
        reports = fetch_github(client, repository, tracker.github, cache)
    if tracker.jira.url:
        from bot.trackers.jira import fetch_jira

        jira = fetch_jira(tracker.jira.url, tracker.jira, environ, cache)
        reports = replace(reports, reports={**reports.reports, **jira.reports}) if reports else jira
    return reports
