"""What a workflow tells the action: its inputs and the standard GITHUB_* variables."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError

from faultcast.bot.report.schema import Record
from faultcast.bot.review.options import Options, variables
from faultcast.mining.support.errors import FaultcastError


class Inputs(Options):
    comment_author: str = "github-actions[bot]"
    annotations: bool = False
    sarif: bool = False
    label: str | None = None
    tested: str | None = None
    working_directory: Path = Path()
    publish: bool = True
    retention_days: int | None = Field(default=None, ge=1)

    @classmethod
    def read(cls, environ: Mapping[str, str]) -> Self:
        typed = variables(environ, "INPUT_")
        return cls.parse(typed, lambda name: f"input {name.replace('_', '-')}")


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

    @property
    def is_gitea(self) -> bool:
        """Gitea and Forgejo run the same workflows, with an API much like GitHub's."""
        return self.api_url.rstrip("/").endswith("/api/v1")

    @property
    def tag(self) -> str | None:
        """The tag of a push or a release."""
        is_tagged = self.event_name in ("push", "release") and self.ref.startswith("refs/tags/")
        return self.ref.removeprefix("refs/tags/") if is_tagged else None
