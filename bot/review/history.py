"""Gets the history that a run needs, whatever was or was not checked out."""

import logging
from collections.abc import Iterable, Sequence

from faultcast.bot.review.job import Job
from faultcast.bot.settings.reading import read_settings
from faultcast.mining.git.branches import WORK_NAMES
from faultcast.mining.git.fetch import ScratchClone
from faultcast.mining.git.process import GitError
from faultcast.mining.git.repository import open_repository
from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)


def gather(job: Job, branches: Sequence[str] = (), commits: Sequence[str] = ()) -> None:
    """Bring these branches and commits, and every branch that a model may be trained on."""
    clone = job.clone

    def checkout_is_enough() -> bool:
        borrowed = clone.borrow(job.workspace, [*commits, job.commit or "HEAD"])
        return borrowed and all(map(clone.find, commits))

    enough = clone.is_new and checkout_is_enough()
    try:
        # Even a whole checkout may be of a fork, so the server has the last word on branches.
        existing = clone.remote_branches(retry=not enough)
        wanted = existing & {clone.default_branch, *WORK_NAMES, *branches}
        clone.fetch(wanted, commits, retry=not enough)
        if (named := _branch_in_settings(clone)) in existing - wanted:
            clone.fetch(wanted | {named}, commits, retry=not enough)
    except GitError as error:
        if not (enough or checkout_is_enough()):
            raise FaultcastError(
                f"The history could not be fetched. {job.how_to_allow_fetching} {error}"
            ) from error
        log.warning("Using the checkout's history as it is, because %s", error)


def find_base(clone: ScratchClone, candidates: Iterable[str | None]) -> str:
    """The id of the first candidate that is there."""
    for candidate in filter(None, candidates):
        if base := clone.find(candidate):
            return base
    raise FaultcastError("The base commit is not in the history. Start a new run.")


def _branch_in_settings(clone: ScratchClone) -> str:
    try:
        with open_repository(clone.folder) as repository:
            branch = read_settings(repository, repository.resolve("HEAD")).branch
    except FaultcastError:  # scoring or training will say what is wrong with them
        return ""
    return (branch or "").removeprefix("origin/")
