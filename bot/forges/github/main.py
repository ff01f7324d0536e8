"""The action's entry point: builds the clients, does the job, and decides the exit status."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from faultcast.bot.clients.github import API_ERRORS, connect, describe
from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.forges.github.environment import Context, Inputs
from faultcast.bot.forges.github.events import (
    Event,
    NothingToDo,
    Target,
    find_target,
    queued_commit,
    released_tag,
)
from faultcast.bot.forges.github.feedback import pass_gate_to_commit
from faultcast.bot.forges.github.forge import GitHubForge
from faultcast.bot.forges.github.job import GitHubJob
from faultcast.bot.forges.github.kept import KeptFolder
from faultcast.bot.forges.github.publisher import GitHubPublisher
from faultcast.bot.forges.github.runner import Runner
from faultcast.bot.forges.github.tested import RESULTS_FILE, results_artifact
from faultcast.bot.forges.github.triggers import is_test_job, is_training, is_trusted
from faultcast.bot.review.flow import DONE, report_failure, review
from faultcast.bot.review.options import asks_for_a_gate, variables
from faultcast.mining.git.fetch import Remote, ScratchClone, object_format_of
from faultcast.mining.support.environment import lent_environment
from faultcast.mining.support.errors import FaultcastError


def run(environ: Mapping[str, str]) -> int:
    """A failure fails the job only under a gate, or in retraining, which holds nobody up."""
    context = Context.read(environ)
    runner = Runner(environ)
    # No gate holds a release up.
    is_gated = asks_for_a_gate(variables(environ, "INPUT_")) and context.tag is None
    strict = is_training(environ) or is_gated
    temp = environ.get("RUNNER_TEMP") or None
    with runner.owning_the_log(), tempfile.TemporaryDirectory(dir=temp) as scratch:
        try:
            status = _run(environ, context, runner, Path(scratch))
        except API_ERRORS as error:
            remedy = "Check the job's permissions and run it again."
            status = report_failure(runner, FaultcastError(f"{describe(error)} {remedy}"), strict)
        except Exception as error:
            status = report_failure(runner, error, strict)
    runner.output("status", status)
    return status


def _run(environ: Mapping[str, str], context: Context, runner: Runner, scratch: Path) -> int:
    inputs, event = Inputs.read(environ), Event.read(context)
    api = RepositoryApi(connect(context.api_url, context.token), context.repository)
    branch = event.repository.default_branch or api.get()["default_branch"]
    lasting = environ.get("FAULTCAST_KEPT")
    results = Path(tempfile.mkdtemp(prefix="faultcast-", dir=scratch.parent))
    # In a test job, the next step needs the clone.
    kept = KeptFolder.open(Path(lasting or (results if is_test_job(environ) else scratch) / "kept"))
    remote = Remote(context.repository_url, "x-access-token", context.token)
    clone = ScratchClone(kept.clone, remote, branch, object_format_of(context.sha))
    job = GitHubJob(
        inputs, clone, context.workspace, context.sha, scratch, results, context, runner, api
    )
    if is_test_job(environ):
        return _prepare_tests(job, event)
    trusted, training = is_trusted(environ, branch), is_training(environ)
    # With nothing kept for us, the tracker's data may still last in the runner's own cache.
    cache = {"FAULTCAST_CACHE": str(kept.cache)} if lasting or not training else {}
    try:
        with lent_environment(**cache):
            return _train(job, trusted) if training else _score(job, event)
    finally:
        if lasting and trusted and clone.has_fetched and kept.leave_for_later(clone):
            runner.output("kept", "new" if clone.is_new else "updated")


def _train(job: GitHubJob, trusted: bool) -> int:
    from faultcast.bot.review.retraining import retrain  # needs the train extra

    if job.options.publish and not trusted:
        job.runner.tell(
            "warning",
            "Pull requests will ignore this run's model. They trust only runs on the default "
            "branch that a schedule, a push or a person started.",
        )
    retrain(job, GitHubPublisher(job))
    return DONE


def _prepare_tests(job: GitHubJob, event: Event) -> int:
    from faultcast.bot.review.asking_tests import leave_plan  # slow to import

    name, inputs = job.context.event_name, job.options
    if name in ("pull_request_target", "workflow_run"):
        raise FaultcastError(
            f"verify and coverage are refused under {name}, where a job holds the repository's "
            "secrets. Give them in a workflow on pull_request."
        )
    if inputs.is_gated:
        raise FaultcastError("Set the gate in the job that comments, and not beside the tests.")
    target = find_target(job.context, event, job.api, job.clone.default_branch)
    if isinstance(target, Target) and target.pull:
        folder, results = job.workspace / inputs.working_directory, job.results / RESULTS_FILE
        leave_plan(GitHubForge(job, target), inputs, folder, job.results, results)
        job.runner.output("plan", job.results)
        if target.pull.is_from_fork and not job.context.is_gitea:
            job.runner.output("tested-artifact", results_artifact(target.head))
    return DONE


def _score(job: GitHubJob, event: Event) -> int:
    if tag := released_tag(job.context, event):
        from faultcast.bot.review.forecasting import forecast_release  # slow to import

        forecast_release(job, GitHubPublisher(job), tag)
        return DONE
    if (queued := queued_commit(event)) and job.options.is_gated:
        # A required status must reach the queue too. Each of its pull requests has passed the gate.
        return pass_gate_to_commit(job, queued, DONE)
    target = find_target(job.context, event, job.api, job.clone.default_branch)
    if isinstance(target, NothingToDo):
        job.runner.tell("notice", f"{target.reason} Faultcast did nothing.")
        return DONE
    status = review(GitHubForge(job, target), job.options)
    if job.context.event_name == "workflow_run" and job.options.is_gated:
        return pass_gate_to_commit(job, target.head, status)
    return status
