"""What a workflow tells the action: its inputs and the standard GITHUB_* variables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, ValidationError

from faultcast.bot.report.schema import Record
from faultcast.mining.support.errors import FaultcastError


def variables(environ: Mapping[str, str], prefix: str) -> dict[str, str]:
    """The variables with this prefix, by field name. A blank one counts as not set."""
    return {
        name.removeprefix(prefix).lower().replace("-", "_"): value.strip()
        for name, value in environ.items()
        if name.startswith(prefix) and value.strip()
    }


class Inputs(Record):
    mode: Literal["auto", "score", "train"] = "auto"
    model_path: Path | None = None
    comment: bool = True
    comment_author: str = "github-actions[bot]"
    annotations: bool = False
    sarif: bool = False
    label: str | None = None
    fail_above: float | None = Field(default=None, ge=0, le=1)
    waiver_label: str = "faultcast-waived"
    profile: Literal["compact", "full"] | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    budget: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    issues: Path | None = None
    fixes: Path | None = None
    publish: bool = True

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        try:
            return cls.model_validate(variables(environ, "INPUT_"))
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]).replace("_", "-")
            raise FaultcastError(
                f"The input {name} cannot be {problem['input']!r}. {problem['msg']}."
            ) from error


class Context(Record):
    event_name: str
    event_path: Path
    repository: str
    workspace: Path = Path()
    sha: str = Field(default="", pattern=r"^[0-9a-f]*$")
    ref: str = ""
    run_id: int = 0
    api_url: str = "https://api.github.com"
    server_url: str = "https://github.com"
    token: str | None = Field(default=None, repr=False)

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        try:
            return cls.model_validate(variables(environ, "GITHUB_"))
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0]).upper()
            raise FaultcastError(
                f"GITHUB_{name} is missing or wrong. `faultcast action` runs in a GitHub "
                "workflow; elsewhere, use `faultcast score`."
            ) from None

    @property
    def repository_url(self) -> str:
        return f"{self.server_url.rstrip('/')}/{self.repository}"
