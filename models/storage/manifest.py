"""What a model folder says about itself."""

from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from faultcast.models.ranker.levels import Levels

FORMAT = 3

Kind = Literal["trained", "builtin", "pooled"]
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
CommitId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40,64}$")]


class Validation(BaseModel, frozen=True):
    """AUC on this repository's later changes, beside that of counting added lines."""

    auc: float
    lines_added_auc: float
    builtin_auc: float | None = None  # of the model that training started from
    rows: int
    defective_rows: int


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    kind: Kind
    levels: Levels
    trained_until: CommitId | None = None
    trained_until_time: int | None = None
    profile: str | None = None
    ranker: str | None = None  # the candidate that training kept
    candidates: dict[str, float] = {}  # each one's AUC on validation
    validation: Validation | None = None
    loses_to_builtin: bool = False
    scorers: dict[FileName, tuple[str, ...]] = {}  # each one's outputs
    parts: FileName = "parts"  # the subfolder that holds the files
    digests: dict[FileName, str] = {}  # SHA-256
