"""What a team can choose about a job, on any forge."""

from collections.abc import Callable, Mapping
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


def asks_for_a_gate(typed: Mapping[str, str]) -> bool:
    """The values are not validated here, since a mistyped gate is still a gate."""
    return "fail_above" in typed or typed.get("fail_on_unnoticed", "false").lower() != "false"


class Options(Record):
    mode: Literal["auto", "score", "train"] = "auto"
    model_path: Path | None = None
    comment: bool = True
    fail_above: float | None = Field(default=None, ge=0, le=1)
    fail_on_unnoticed: bool = False
    waiver_label: str = "faultcast-waived"
    profile: Literal["compact", "full"] | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    budget: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    issues: Path | None = None
    fixes: Path | None = None
    verify: str | None = None  # the test command, for a shell
    coverage: str | None = None  # paths, separated by commas or line ends

    @property
    def is_gated(self) -> bool:
        return self.fail_above is not None or self.fail_on_unnoticed

    @classmethod
    def parse(cls, typed: Mapping[str, str], spell: Callable[[str], str]) -> Self:
        """`spell` gives a field's name as the user wrote it."""
        try:
            return cls.model_validate(typed)
        except ValidationError as error:
            problem = error.errors()[0]
            name = spell(str(problem["loc"][0]))
            raise FaultcastError(
                f"The {name} cannot be {problem['input']!r}. {problem['msg']}."
            ) from error
