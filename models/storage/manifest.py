"""What a model folder says about itself."""

from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints

from faultcast.models.ranker.levels import Levels

FORMAT = 3
BUILT_IN = "built-in"  # the name of a part that training left as it was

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


class Vote(BaseModel, frozen=True):
    """How much a scorer moves an edit's risk, and what that gained on later changes."""

    weight: float  # on its log odds; 0 unless the gain was beyond luck
    auc_gain: float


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
    loses_to_builtin: bool = False  # only in older models: training now keeps no part that loses
    forecast: Literal["trained", "built-in"] | None = None  # the one that training kept
    votes: dict[FileName, Vote] = {}  # by scorer; empty if the later period was too short
    scorers: dict[FileName, tuple[str, ...]] = {}  # each one's outputs
    parts: FileName = "parts"  # the subfolder that holds the files
    digests: dict[FileName, str] = {}  # SHA-256
