"""Gets the history that a run needs, and settles which commit a change is held against."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from faultcast.bot.forges.github.events import Target
from faultcast.bot.forges.github.job import Job
from faultcast.mining.git.fetch import Remote, ScratchClone
from faultcast.mining.git.process import GitError
from faultcast.mining.support.errors import FaultcastError

logger = logging.getLogger(__name__)


def gather(job: Job, branches: Sequence[str] = (), commits: Sequence[str] = ()) -> ScratchClone:
    """A clone with these branches and commits, and the default branch that models train on."""
    context = job.context
    remote = Remote(context.repository_url, "x-access-token", context.token)
    clone = ScratchClone(job.scratch / "history.git", remote, job.default_branch)
    borrowed = clone.borrow(context.workspace, [*commits, context.sha or "HEAD"])
    missing = [commit for commit in commits if not clone.find(commit)]
    enough = borrowed and not missing
    try:
        # Even a whole checkout may be of a fork, so the server has the last word on branches.
        clone.fetch([job.default_branch, *branches], missing, retry=not enough)
    except GitError as error:
        if not enough:
            raise FaultcastError(
                f"The history could not be fetched. Give the job `contents: read`, "
                f"or check out with `fetch-depth: 0`. {error}"
            ) from error
        logger.warning("Using the checkout's history as it is, because %s", error)
    return clone


def gather_change(job: Job, target: Target) -> tuple[ScratchClone, str]:
    """The history, and the id of the base commit."""
    if target.pull is None:
        clone = gather(job, commits=[target.head, *filter(None, [target.base])])
        candidates = [target.base, "HEAD"]
    else:
        branch = target.pull.base.ref or job.default_branch
        clone = gather(job, [branch], [target.head])
        # The event's own base commit comes last, because it can be stale.
        candidates = [_test_merge_base(job, clone, target), f"refs/heads/{branch}", target.base]
    for candidate in filter(None, candidates):
        if base := clone.find(candidate):
            return clone, base
    raise FaultcastError("The base commit is not in the history. Run the workflow again.")


def _test_merge_base(job: Job, clone: ScratchClone, target: Target) -> str | None:
    merge = job.context.sha
    if job.context.event_name != "pull_request" or not merge:
        return None
    if not clone.find(merge):
        with suppress(GitError):  # GitHub drops a test merge once it has made the next
            clone.fetch([], [merge], retry=False)
    return f"{merge}^1" if clone.find(f"{merge}^2") == target.head else None
