"""Saves a stage's state after each round, as safetensors, under a digest of what it came from."""

import logging
from pathlib import Path

from msgspec import Struct
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from faultcast.mining.support.errors import FaultcastError

log = logging.getLogger(__name__)

State = dict[str, dict[str, Tensor]]  # named groups of named tensors


class Checkpoint(Struct, frozen=True):
    path: Path
    digest: str

    def load(self) -> State | None:
        """None when the file is missing, damaged, or from other input or settings."""
        state: State = {}
        try:
            with safe_open(self.path, framework="pt") as file:
                if file.metadata() != {"digest": self.digest}:
                    return None
                for key in file.keys():  # noqa: SIM118 (not a dict)
                    group, name = key.split("/")
                    state.setdefault(group, {})[name] = file.get_tensor(key).clone()
        except (OSError, SafetensorError):
            return None
        log.info("Resuming Ada4DP from %s.", self.path)
        return state

    def save(self, state: State) -> None:
        tensors = {
            f"{group}/{name}": tensor.to("cpu", copy=True).contiguous()
            for group, named in state.items()
            for name, tensor in named.items()
        }
        partial = self.path.with_suffix(".partial")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            save_file(tensors, partial, metadata={"digest": self.digest})
            partial.replace(self.path)
        except (OSError, SafetensorError) as error:
            raise FaultcastError(
                f"The checkpoint {self.path} cannot be written ({error}). "
                "Check the folder's free space and permissions."
            ) from error
