"""The action's entry point: builds the clients, does the job, and decides the exit status."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from bot.action.environment import Context, Inputs, variables
from bot.action.events import Event, NothingToDo, Target, find_target
from bot.action.failures import explain
from bot.action.job import Job
from bot.action.modes import is_training
from bot.action.review import gate_waiver, review
from bot.action.runner import Runner
from bot.github.client import connect
from bot.github.repository import RepositoryApi

DONE, GATE_TRIPPED, FAILED = 0, 1, 2


def run(environ: Mapping[str, str]) -> int:
    """A failure fails the job only under a gate, or in retraining, which holds nobody up."""
    context = Context.read(environ)
    runner = Runner(environ)
    typed = variables(environ, "INPUT_")  # not validated, since a mistyped gate is still a gate
    training = is_training(typed.get("mode", ""), context.event_name)
    temp = environ.get("RUNNER_TEMP") or None
    with runner.owning_the_log(), tempfile.TemporaryDirectory(dir=temp) as scratch:
        try:
            inputs, event = Inputs.read(environ), Event.read(context)
            api = RepositoryApi(connect(context.api_url, context.token), context.repository)
            branch = event.repository.default_branch or api.get()["default_branch"]
            results = Path(tempfile.mkdtemp(prefix="faultcast-", dir=temp))
            job = Job(context, inputs, runner, api, branch, Path(scratch), results)
            status = _train(job) if training else _score(job, event)
        except Exception as error:
            status = _report_failure(runner, error, strict=training or "fail_above" in typed)
    runner.output("status", status)
    return status


def _train(job: Job) -> int:
    from bot.action.retraining import retrain  # needs the train extra

    retrain(job)
    return DONE


def _score(job: Job, event: Event) -> int:
    target = find_target(job.context, event, job.api, job.default_branch)
    if isinstance(target, NothingToDo):
        job.runner.tell("notice", f"{target.reason} Faultcast did nothing.")
        return DONE
    limit = job.inputs.fail_above
    try:
        risk = review(job, target).risk
    except Exception as error:
        return _report_failure(job.runner, error, limit is not None and _gate_holds(job, target))
    if limit is None or risk <= limit or not _gate_holds(job, target):
        return DONE
    remedy = f" To waive the gate, add the label {job.inputs.waiver_label} and run the job again."
    job.runner.tell(
        "error", f"Risk {risk:.4f} is above the limit of {limit:g}.{remedy if target.pull else ''}"
    )
    return GATE_TRIPPED


def _gate_holds(job: Job, target: Target) -> bool:
    if waiver := gate_waiver(job, target):
        job.runner.tell("notice", waiver)
    return waiver is None


def _report_failure(runner: Runner, error: Exception, strict: bool) -> int:
    runner.tell("error" if strict else "warning", f"Faultcast could not finish. {explain(error)}")
    return FAILED if strict else DONE
