"""A GitLab job's entry point: builds the clients, does the job, and decides the exit status."""

import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from gitlab import Gitlab

from faultcast.bot.clients.gitlab import API_ERRORS, connect, with_retries
from faultcast.bot.forges.gitlab.certificates import certificate_variables
from faultcast.bot.forges.gitlab.console import LogConsole
from faultcast.bot.forges.gitlab.environment import Pipeline
from faultcast.bot.forges.gitlab.forge import GitLabForge
from faultcast.bot.forges.gitlab.job import RESULTS, TESTED, GitLabJob
from faultcast.bot.forges.gitlab.merge_requests import find_merge_request
from faultcast.bot.forges.gitlab.published import RETRAINING_BRANCH, RETRAINING_JOB
from faultcast.bot.forges.gitlab.publisher import GitLabPublisher
from faultcast.bot.forges.gitlab.triggers import is_training
from faultcast.bot.forges.install.folders import remove
from faultcast.bot.review.flow import DONE, report_failure, review
from faultcast.bot.review.options import Options, asks_for_a_gate, variables
from faultcast.mining.git.fetch import ScratchClone, object_format_of
from faultcast.mining.support.environment import lent_environment
from faultcast.mining.support.errors import FaultcastError


def run(environ: Mapping[str, str]) -> int:
    """A failure fails the job only under a gate, or in retraining, which holds nobody up."""
    pipeline = Pipeline.read(environ)
    console = LogConsole(environ.get("GITLAB_TOKEN", ""), pipeline.job_token or "")
    training = is_training(environ)
    # No gate holds a release up.
    is_gated = asks_for_a_gate(variables(environ, "FAULTCAST_")) and not pipeline.commit_tag
    strict = training or is_gated
    with console.owning_the_log(), tempfile.TemporaryDirectory() as folder:
        try:
            plan = environ.get("FAULTCAST_PLAN")  # `./run gitlab-verify` makes this folder
            scratch = Path(plan or folder)
            trust = certificate_variables(pipeline, environ, scratch)
            with lent_environment(**trust):
                if plan:
                    job = _prepare(environ, pipeline, console, scratch, results=scratch)
                    return _prepare_tests(job, Path(environ["FAULTCAST_FOLDER"]))
                job = _prepare(environ, pipeline, console, scratch, _empty_results(pipeline))
                return _train(job) if training else _score(job)
        except Exception as error:
            return report_failure(console, error, strict)


def _empty_results(pipeline: Pipeline) -> Path:
    results = pipeline.project_dir / RESULTS
    remove(results)  # the merge request, or an earlier job, may have put something there
    results.mkdir()
    return results


def _prepare(
    environ: Mapping[str, str],
    pipeline: Pipeline,
    console: LogConsole,
    scratch: Path,
    results: Path,
) -> GitLabJob:
    workspace, commit = pipeline.project_dir, pipeline.commit_sha
    typed = variables(environ, "FAULTCAST_")
    options = Options.parse(typed, lambda name: f"variable FAULTCAST_{name.upper()}")
    client = connect(environ)
    remote = pipeline.remote(client.private_token or "")
    branch = _default_branch(pipeline, client)
    clone = ScratchClone(scratch / "history.git", remote, branch, object_format_of(commit))
    return GitLabJob(options, clone, workspace, commit, scratch, results, pipeline, console, client)


def _default_branch(pipeline: Pipeline, client: Gitlab) -> str:
    """The target project's default branch. In a fork, CI_DEFAULT_BRANCH names the fork's."""
    if not (pipeline.merge_request and pipeline.runs_in_fork):
        return pipeline.default_branch
    with suppress(*API_ERRORS, AttributeError):
        return str(with_retries(lambda: client.projects.get(pipeline.target_id)).default_branch)
    return pipeline.merge_request.target_branch_name


def _train(job: GitLabJob) -> int:
    from faultcast.bot.review.retraining import retrain  # needs the train extra

    pipeline = job.pipeline
    is_scheduled = (pipeline.pipeline_source, pipeline.job_name) == ("schedule", RETRAINING_JOB)
    on_trusted_branch = pipeline.commit_branch == pipeline.default_branch or (
        pipeline.commit_branch == RETRAINING_BRANCH and pipeline.commit_ref_protected
    )
    if not (is_scheduled and on_trusted_branch):
        job.console.tell(
            "warning",
            "Merge requests will not find this job's model. They trust only a job named "
            f"{RETRAINING_JOB} in a scheduled pipeline of the default branch, or of a protected "
            f"branch named {RETRAINING_BRANCH}.",
        )
    retrain(job, GitLabPublisher(job))
    return DONE


def _prepare_tests(job: GitLabJob, folder: Path) -> int:
    from faultcast.bot.review.asking_tests import leave_plan  # slow to import

    if not (job.options.verify or job.options.coverage):
        raise FaultcastError("Set FAULTCAST_VERIFY to the test command, or FAULTCAST_COVERAGE.")
    event = find_merge_request(job)
    if event and event.event_type != "merge_train":
        leave_plan(
            GitLabForge(job, event), job.options, folder, job.scratch, job.workspace / TESTED
        )
    return DONE


def _score(job: GitLabJob) -> int:
    # The history's state is keyed by the clone's path, so it is of no use to a later job.
    with lent_environment(FAULTCAST_CACHE=str(job.scratch / "cache")):
        if event := find_merge_request(job):
            return review(GitLabForge(job, event), job.options)
        if tag := job.pipeline.commit_tag:
            from faultcast.bot.review.forecasting import forecast_release  # slow to import

            forecast_release(job, GitLabPublisher(job), tag)
        else:
            job.console.tell("notice", "There is no merge request or tag. Faultcast did nothing.")
    return DONE
