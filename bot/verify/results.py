"""The results that a test job hands to the job that writes the comment.

The test job ran the change's code, so nothing in them is trusted. They hold only ids and words from
fixed lists. The other job finds the checks by itself, and looks each one up here.
"""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, ValidationError, model_validator

from faultcast.bot.report.schema import Record, Report, Tested, Trial
from faultcast.mining.support.errors import FaultcastError

MAX_BYTES = 1 << 20
NO_BASELINE = ("tests-fail", "no-tests-ran")  # With these reasons, nothing could be tried.
_Commit = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40}(?:[0-9a-f]{24})?$")]
_CheckId = Annotated[str, StringConstraints(pattern=r"^[0-9a-z-]{1,64}$")]


class Answer(Record):
    model_config = ConfigDict(extra="forbid")

    tested: Tested | None = None
    trial: Trial = Trial()

    @model_validator(mode="after")
    def _has_answer_or_reason(self) -> Self:
        if (self.tested is None) == (self.trial.unknown is None):
            raise ValueError("An answer is either known, or has a reason why it is not.")
        return self


class Results(Record):
    model_config = ConfigDict(extra="forbid")

    schema_version: Literal[1] = Field(default=1, alias="schema")
    head: _Commit
    checks: dict[_CheckId, Answer]


def results_of(report: Report) -> Results:
    if report.uncommitted:
        raise FaultcastError(
            "Results belong to a commit, and this change has uncommitted work. Give --head."
        )
    checks = {
        check.id: Answer(tested=check.tested, trial=check.trial or Trial())
        for check in report.all_checks
        if check.tested or check.trial
    }
    return Results(head=report.head, checks=checks)


def write_results(report: Report, path: Path) -> None:
    path.write_text(results_of(report).model_dump_json() + "\n", encoding="utf-8")


def read_results(path: Path, head: str | None = None) -> Results:
    with path.open("rb") as file:
        return parse_results(file.read(MAX_BYTES + 1), head)


def parse_results(text: str | bytes, head: str | None = None) -> Results:
    """An error repeats nothing of the text. With `head`, the results must be for that commit."""
    if len(text) > MAX_BYTES:
        raise FaultcastError(f"The results of verify are over {MAX_BYTES >> 20} MiB.")
    try:
        results = Results.model_validate_json(text)
    except ValidationError:
        raise FaultcastError(
            "The results of verify are not as `faultcast verify --results` writes them. "
            "Use the same version of Faultcast in both jobs."
        ) from None
    if head:
        require_head(results, head)
    return results


def require_head(results: Results, head: str) -> None:
    if results.head != head:
        raise FaultcastError(
            "The results of verify are for another commit than the one that is scored. "
            "Run verify again, or name its commit with --head."
        )
