"""Chooses the device that the scorers are trained on."""

import torch

from faultcast.mining.support.errors import FaultcastError


def resolve_device(name: str | None) -> str:
    """The named device, or a GPU where there is one."""
    if name not in (None, "cpu", "cuda"):
        raise FaultcastError(f"There is no device called {name!r}. Choose cpu or cuda.")
    if name == "cuda" and not torch.cuda.is_available():
        raise FaultcastError(
            "--device cuda was asked for, but torch finds no GPU. "
            "Check that nvidia-smi works and that torch's build suits its driver, or use "
            "--device cpu."
        )
    return name or ("cuda" if torch.cuda.is_available() else "cpu")
