"""Finds the merge request that a pipeline is about."""

import logging

from faultcast.bot.clients.gitlab import API_ERRORS, describe, with_retries
from faultcast.bot.forges.gitlab.environment import MergeRequestEvent
from faultcast.bot.forges.gitlab.job import GitLabJob

log = logging.getLogger(__name__)


def find_merge_request(job: GitLabJob) -> MergeRequestEvent | None:
    """The change to review, or None in a pipeline of a tag or of the default branch.

    A branch's pipeline is about its newest open merge request. Until it has one, the branch is
    held against the default branch, because a later merge request will show this pipeline's result.
    """
    pipeline = job.pipeline
    if pipeline.merge_request:
        return pipeline.merge_request
    if pipeline.commit_branch in (None, pipeline.default_branch):
        return None
    requests, branch = job.project.mergerequests, pipeline.commit_branch
    try:
        found = with_retries(
            lambda: requests.list(get_all=True, state="opened", source_branch=branch)
        )
    except API_ERRORS as error:
        log.warning("The branch's merge request could not be looked up. %s", describe(error))
        found = []
    for request in found:
        if str(request.source_project_id) == pipeline.project_id:  # a fork may use the same name
            return MergeRequestEvent(iid=request.iid, target_branch_name=request.target_branch)
    return MergeRequestEvent(iid=None, target_branch_name=pipeline.default_branch)
