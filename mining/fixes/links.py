"""Finds the reports that a change names, in its messages or through its pull request."""

import re
from collections.abc import Iterator, Sequence

from faultcast.mining.fixes.merges import message_parts
from faultcast.mining.fixes.reports import BugReports, Issue, MergedPull
from faultcast.mining.fixes.verdict import Basis, Verdict
from faultcast.mining.git.records import Change

_CLOSING = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:(?:issue|bug):? )?\[?"
_NOT_AN_ORDINAL = r"(?<!\bthe )(?<!\bstep )(?<!\bpart )(?<!\btake )(?<!\btry )(?<!\battempt )"
_GITHUB_KEY = (
    r"(?:https?://[^\s/]+/(?P<url>[\w.-]+(?:/[\w.-]+){1,9}?)(?:/-)?/(?:issues|pull)/"
    r"|(?<![\w/.-])(?P<repository>[\w.-]+(?:/[\w.-]+){1,9})#"
    rf"|(?<![\w&])(?:{_NOT_AN_ORDINAL}#|GH-|issue ))(?P<number>\d+)\b"
)


def github_keys(subject: str, body: str, repository: str | None) -> list[str]:
    """The issues that the subject names, and those after a closing keyword in the body.

    Other repositories' issues are left out, since their numbers mean something else here.
    """
    found = [
        *re.finditer(_GITHUB_KEY, subject, re.IGNORECASE),
        *re.finditer(_CLOSING + _GITHUB_KEY, body, re.IGNORECASE),
    ]
    ours = (repository or "").lower()
    return [
        f"#{match['number']}"
        for match in found
        if (match["url"] or match["repository"] or ours).lower() == ours
    ]


class Linker:
    """Judges a change by the tracker's issues that it names."""

    def __init__(self, reports: BugReports) -> None:
        self._reports = reports.reports
        self._repository = reports.repository
        self._pulls = {pull.key: pull for pull in reports.pulls}
        self._pulls |= {pull.commit: pull for pull in reports.pulls if pull.commit}
        projects = "|".join(map(re.escape, sorted(reports.projects()))) or "(?!)"
        number = r"(\d+)(?!\d|\.\d)"
        key = rf"(?<![a-z0-9])({projects})-{number}"
        loose = rf"({projects})[-_ ]?{number}"
        self._jira_key = re.compile(key, re.IGNORECASE)
        self._closed_jira_key = re.compile(_CLOSING + key, re.IGNORECASE)
        # Without its hyphen a key may be prose ("each shop 90 days"), so it must stand as a label.
        self._loose_jira_key = re.compile(
            rf"(?:^|[\[(/]|\b(?:issue|bug|ticket|jira):? |{_CLOSING}(?:for )?)"
            rf"(?:(?=(?-i:[A-Z]{{2}}))|(?=[^\W_]+[_ ]?\d+ ?(?:[-_\]):;,.]|$))){loose}",
            re.IGNORECASE | re.MULTILINE,
        )

    def verdict(self, change: Change) -> Verdict | None:
        """A fix if any report is a bug, no fix if all are something else, and otherwise None."""
        named, pulls = self._linked(change)
        if bugs := {key: report for key, report in named.items() if report.is_bug}:
            # A line may have caused the latest of the bugs, so only that date rules lines out.
            dates = [report.opened_at for report in bugs.values()]
            reported_at = None if None in dates else max(filter(None, dates), default=None)
            return Verdict(True, Basis.TRACKER, ", ".join(bugs), reported_at)
        if labelled := [pull.key for pull in pulls if pull.is_bug]:
            return Verdict(True, Basis.TRACKER, f"pull request {labelled[0]}")
        kinds = {key: report.is_bug for key, report in named.items()}
        kinds |= {pull.key: False for pull in pulls if pull.is_bug is False}
        if kinds and None not in kinds.values():
            return Verdict(False, Basis.TRACKER, f"not a bug: {', '.join(kinds)}")
        return None

    def causes(self, change: Change, in_messages: Sequence[str]) -> tuple[str, ...]:
        """The causes named in the messages, else in the pull request, else in the bug reports.

        A pull request that the tracker knows is replaced by the commit that it became.
        """
        reports, pulls = self._linked(change)
        own_pulls = (pull for pull in pulls if pull.commit in (change.commit, None))
        causes = in_messages or [cause for pull in own_pulls for cause in pull.causes]
        bugs = (report for report in reports.values() if report.is_bug is not False)
        causes = causes or [cause for report in bugs for cause in report.causes]
        commits = (self._pulls[key].commit or key if key in self._pulls else key for key in causes)
        return tuple(dict.fromkeys(commits))

    def _linked(self, change: Change) -> tuple[dict[str, Issue], list[MergedPull]]:
        """The reports, by key, and the pull requests that a change is linked to."""
        keys = dict.fromkeys(self._keys(change))
        pulls = [self._pulls[key] for key in (*keys, change.commit) if key in self._pulls]
        keys |= dict.fromkeys(key for pull in pulls for key in pull.closes)
        return {key: self._reports[key] for key in keys if key in self._reports}, pulls

    def _keys(self, change: Change) -> Iterator[str]:
        for message in (change.message, *(merged.message for merged in change.merged)):
            subject, body, branch = message_parts(message)
            first_line = message.lstrip().partition("\n")[0]
            heading = f"{first_line}\n{subject}\n{branch}"
            yield from github_keys(heading, body, self._repository)
            # Beside a key in the subject, others in the body are mostly background.
            found = self._jira_key.findall(heading) + self._loose_jira_key.findall(heading)
            found += (self._closed_jira_key if found else self._jira_key).findall(body)
            yield from (f"{project.upper()}-{number}" for project, number in found)
