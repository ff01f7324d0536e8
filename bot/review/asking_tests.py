"""Faultcast's part of a team's test job, the only job in which it runs a change's code.

It has two steps, so that no process with a token is alive while the tests run. `leave_plan` ends
the first step, which fetches the history. `./run ask-tests FOLDER` runs this module as the second.
Neither writes to the forge: the job that comments gets the results, and scores the change again.
"""

import logging
import re
import sys
from pathlib import Path

from faultcast.bot.commands.score import examine_range
from faultcast.bot.commands.testing import ChangeUnderTest
from faultcast.bot.commands.verify import verify_range
from faultcast.bot.messages.errors import describe
from faultcast.bot.messages.logs import LOGGER
from faultcast.bot.report.render.formats import render
from faultcast.bot.report.schema import Record, Report
from faultcast.bot.review.flow import DONE, FAILED
from faultcast.bot.review.forge import Forge
from faultcast.bot.review.job_log import JobLog
from faultcast.bot.review.options import Options
from faultcast.bot.verify.results import results_of

PLAN_FILE = "plan.json"
DEFAULT_MINUTES = 5.0
MAX_RESULT_BYTES = 100_000  # GitHub's results travel in a variable, and Linux allows 128 KiB


class JobPlan(Record):
    clone: Path
    base: str
    head: str
    folder: Path  # where the test command starts
    command: str | None
    coverage: list[Path]
    minutes: float
    results: Path


def leave_plan(forge: Forge, options: Options, folder: Path, out: Path, results: Path) -> None:
    """Fetch the change, and write into `out` what the second step is to do."""
    change = forge.fetch()
    reports = re.split(r"\s*[,\n]\s*", options.coverage or "")
    plan = JobPlan(
        clone=change.clone.folder,
        base=change.base,
        head=change.head,
        folder=folder,
        command=options.verify,
        coverage=[folder / report for report in reports if report],
        minutes=options.budget or DEFAULT_MINUTES,
        results=results,
    )
    (out / PLAN_FILE).write_text(plan.model_dump_json(), encoding="utf-8")


def carry_out(plan: JobPlan, job_log: JobLog) -> int:
    report = _ask_tests(plan)
    job_log.write(render(report, "text"))
    results = results_of(report)
    while len(results.model_dump_json()) > MAX_RESULT_BYTES:
        results.checks.popitem()  # the least important check is the last
    plan.results.write_text(results.model_dump_json(), encoding="utf-8")
    problems = {check.trial.unknown for check in report.all_checks if check.trial}
    return FAILED if problems & {"tests-fail", "no-tests-ran"} else DONE


def _ask_tests(plan: JobPlan) -> Report:
    """The built-in model orders the checks, whose ids are the same under every model."""
    if plan.command:
        return verify_range(
            plan.clone,
            plan.base,
            plan.head,
            None,
            ["bash", "-eo", "pipefail", "-c", plan.command],
            budget=plan.minutes,
            coverage=plan.coverage,
            folder=plan.folder,
        )
    with examine_range(plan.clone, plan.base, plan.head, None) as (repository, change):
        under_test = ChangeUnderTest(repository, change)
        return under_test.report(under_test.not_run(plan.coverage, plan.folder), is_verified=False)


def main(folder: Path) -> int:
    job_log = JobLog()
    LOGGER.setLevel(logging.INFO)
    with job_log.owning_the_log():
        try:
            return carry_out(
                JobPlan.model_validate_json((folder / PLAN_FILE).read_bytes()), job_log
            )
        except Exception as error:
            job_log.write(f"Error: {describe(error)}")
            return FAILED


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
