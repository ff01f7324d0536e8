"""What the trackers of GitHub and GitLab share: lists of issues and of merged changes."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from faultcast.bot.trackers import store
from faultcast.mining.fixes.reports import BugKinds, BugReports, Issue, MergedPull, either_says_bug

log = logging.getLogger(__name__)

_OVERLAP = 600  # seconds fetched again, since an update can reach the list late


class Update(NamedTuple):
    key: str
    time: int
    item: store.Item | None  # None for an entry that is of no use


def sync(path: Path, updates: Iterable[Update]) -> dict[str, store.Item]:
    """Add the updates, which come newest first, to the stored list and return all its items."""
    stored = store.load(path)
    oldest = (stored.updated or 0) - _OVERLAP
    for update in updates:
        if update.time < oldest:
            break
        stored.updated = max(stored.updated or 0, update.time)
        if update.item:
            stored.items[update.key] = update.item
    store.save(path, stored)
    return stored.items


def bug_reports(
    repository: str,
    issues: Mapping[str, store.Item],
    pulls: Mapping[str, store.Item],
    section: str,
    bug_labels: Sequence[str],
    bug_types: Sequence[str] = (),
) -> BugReports:
    """Decide which items are bugs. `section` is the settings' section to name in a warning."""
    labels, types = BugKinds(tuple(bug_labels)), BugKinds(tuple(bug_types))
    reports = {
        key: Issue(
            either_says_bug(labels.is_bug(issue.labels), types.is_bug(issue.types)),
            issue.time,
            issue.causes,
            issue.updated,
        )
        for key, issue in issues.items()
    }
    merged = tuple(
        MergedPull(
            key,
            pull.commit,
            pull.time,
            labels.is_bug(pull.labels),
            pull.closes,
            pull.causes,
            pull.updated,
        )
        for key, pull in sorted(pulls.items())
    )
    if not any(issue.is_bug for issue in reports.values()) and not any(
        pull.is_bug for pull in merged
    ):
        log.log(
            logging.WARNING if bug_labels or bug_types else logging.INFO,
            "Nothing in %s is marked as a bug, so messages decide. See %s.labels.",
            repository,
            section,
        )
    return BugReports(reports, merged, repository)
