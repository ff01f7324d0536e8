"""The action's entry point: builds the clients, does the job, and decides the exit status."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from faultcast.bot.clients.github import API_ERRORS, connect, describe
from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.forges.github.environment import Context, Inputs, variables
from faultcast.bot.forges.github.events import Event, NothingToDo, find_target
from faultcast.bot.forges.github.forge import GitHubForge
from faultcast.bot.forges.github.install import is_training
from faultcast.bot.forges.github.job import Job
from faultcast.bot.forges.github.runner import Runner
from faultcast.bot.review.flow import DONE, report_failure, review
from faultcast.mining.support.errors import FaultcastError


def run(environ: Mapping[str, str]) -> int:
    """A failure fails the job only under a gate, or in retraining, which holds nobody up."""
    context = Context.read(environ)
    runner = Runner(environ)
    typed = variables(environ, "INPUT_")  # not validated, since a mistyped gate is still a gate
    training = is_training(typed.get("mode", ""), context.event_name)
    strict = training or "fail_above" in typed
    temp = environ.get("RUNNER_TEMP") or None
    with runner.owning_the_log(), tempfile.TemporaryDirectory(dir=temp) as scratch:
        try:
            inputs, event = Inputs.read(environ), Event.read(context)
            api = RepositoryApi(connect(context.api_url, context.token), context.repository)
            branch = event.repository.default_branch or api.get()["default_branch"]
            results = Path(tempfile.mkdtemp(prefix="faultcast-", dir=temp))
            job = Job(context, inputs, runner, api, branch, Path(scratch), results)
            status = _train(job) if training else _score(job, event)
        except API_ERRORS as error:
            remedy = "Check the job's permissions and run it again."
            status = report_failure(runner, FaultcastError(f"{describe(error)} {remedy}"), strict)
        except Exception as error:
            status = report_failure(runner, error, strict)
    runner.output("status", status)
    return status


def _train(job: Job) -> int:
    from faultcast.bot.forges.github.retraining import retrain  # needs the train extra

    retrain(job)
    return DONE


def _score(job: Job, event: Event) -> int:
    target = find_target(job.context, event, job.api, job.default_branch)
    if isinstance(target, NothingToDo):
        job.runner.tell("notice", f"{target.reason} Faultcast did nothing.")
        return DONE
    return review(GitHubForge(job, target), job.inputs.fail_above)
