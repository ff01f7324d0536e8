"""Ada4DP's settings, and the plan that turns a time budget into a fixed amount of work."""

import math
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.interface import Profile

Adversary = Literal["fgm", "pgd", "fgsm", "freelb", "none"]

DEFAULT_ENCODER = "Salesforce/codet5-base"


class EncoderShape(Struct, frozen=True):
    """A T5 encoder that starts from random weights, with a vocabulary learned from the files."""

    layers: int
    width: int
    heads: int
    feed_forward: int
    vocabulary: int


class Ada4DPConfig(Struct, frozen=True):
    """The defaults are the compact profile's."""

    encoder: EncoderShape | str = EncoderShape(2, 32, 2, 64, 8000)  # or a model's name or folder
    gru_width: int = 16  # in each direction
    window: int = 32  # tokens
    token_budget: int = 500_000  # tokens read for one pull request
    file_budget: int = 768  # and from one file

    # The paper's three ablations.
    adversary: Adversary = "fgm"
    self_attention: bool = True
    dual: bool = True

    perturbation: float = 0.05  # its length, as a share of the length of a window's embeddings
    token_dropout: float = 0.1
    confidence: float = 0.7  # what both classifiers must reach to give a pseudo-label
    embedding_rate: float = 0.3  # times their spread; high, as each is seen rarely
    encoder_rate: float = 3e-3
    head_rate: float = 3e-3

    steps: int = 120  # on labelled files alone
    dual_steps: int = 30  # with pseudo-labelled files too
    max_epochs: int = 6  # few files get fewer steps
    rounds: int = 6  # the labelled steps are validated and saved this many times
    batch_files: int = 32
    windows_per_file: int = 4  # drawn afresh at each step
    check_windows: int = 64  # read from a file to validate or pseudo-label it
    training_files: int = 10_000
    validation_files: int = 1_000
    unlabelled_files: int = 1_000
    seed: int = 0


FULL = Ada4DPConfig(
    encoder=DEFAULT_ENCODER,
    gru_width=128,
    window=128,
    token_budget=12_000,
    file_budget=1024,
    embedding_rate=1e-2,
    encoder_rate=5e-5,
    head_rate=5e-4,
    check_windows=16,
)

# Files that pass through a training step in a minute, on 2 CPU cores or on one GPU.
_FILES_PER_MINUTE = {
    ("compact", "cpu"): 12_000,
    ("compact", "cuda"): 40_000,
    ("full", "cpu"): 12,
    ("full", "cuda"): 10_000,
}


def plan(
    profile: Profile, budget_minutes: float, device: str, encoder: str | None = None, seed: int = 0
) -> Ada4DPConfig:
    """Fix the work up front, so that a slow machine takes longer and gives the same model."""
    if not 0 < budget_minutes < math.inf:
        raise FaultcastError(
            f"A budget of {budget_minutes} minutes is not possible. Give a number above 0."
        )
    if encoder and profile == "compact":
        raise FaultcastError(
            f"The compact profile has its own encoder and cannot use {encoder!r}. "
            "Choose the full profile, or name no encoder."
        )
    config = Ada4DPConfig() if profile == "compact" else FULL
    files = int(budget_minutes * _FILES_PER_MINUTE[profile, device])
    batch_files = min(config.batch_files, max(2, files // 40 * 2))
    steps = max(2, files // batch_files)
    dual_steps = max(1, steps // 5)
    return replace(
        config,
        encoder=encoder or config.encoder,
        steps=steps - dual_steps,
        dual_steps=dual_steps,
        rounds=min(config.rounds, max(1, steps // 20)),
        batch_files=batch_files,
        training_files=max(4, files // 3),
        validation_files=max(2, files // 25),
        unlabelled_files=max(2, files // 40),
        seed=seed,
    )
