"""Settles which commit a change on GitHub is held against."""

from contextlib import suppress

from faultcast.bot.forges.github.events import Target
from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.review.history import find_base, gather
from faultcast.mining.git.process import GitError


def gather_change(job: GitHubJob, target: Target) -> str:
    """Fetch the history, and give the id of the base commit."""
    if target.pull is None:
        gather(job, commits=[target.head, *filter(None, [target.base])])
        return find_base(job.clone, [target.base, "HEAD"])
    branch = target.pull.base.ref or job.clone.default_branch
    gather(job, [branch], [target.head])
    # The event's own base commit comes last, because it can be stale.
    candidates = [_test_merge_base(job, target), f"refs/heads/{branch}", target.base]
    return find_base(job.clone, candidates)


def _test_merge_base(job: GitHubJob, target: Target) -> str | None:
    clone, merge = job.clone, job.commit
    if job.context.event_name != "pull_request" or not merge:
        return None
    if not clone.find(merge):
        with suppress(GitError):  # GitHub drops a test merge once it has made the next
            clone.fetch_commit(merge)
    return f"{merge}^1" if clone.find(f"{merge}^2") == target.head else None
