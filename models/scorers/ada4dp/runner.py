"""Runs batches on a device: mixed precision on a GPU, and smaller batches when memory runs out."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ada4dp.adversaries import ADVERSARIES, length
from faultcast.models.scorers.ada4dp.batches import Excerpt, WindowBatch, even_excerpt
from faultcast.models.scorers.ada4dp.config import Ada4DPConfig
from faultcast.models.scorers.ada4dp.network import Ada4DPNetwork, defect_chances
from faultcast.models.scorers.ada4dp.windows import Windows

log = logging.getLogger(__name__)
Result = TypeVar("Result")

# A CPU gives no warning before memory runs out, so it starts with little.
_TOKENS_AT_ONCE = {"cpu": 4096, "cuda": 65_536}


class DeviceRunner:
    def __init__(self, network: Ada4DPNetwork, config: Ada4DPConfig, device: str) -> None:
        if device == "cuda":
            _make_gpu_repeatable()
        self.network = network.to(device)
        self.config = config
        self._device = torch.device(device)
        self._windows_at_once = _TOKENS_AT_ONCE[device] // config.window
        # Older GPUs only emulate bfloat16, and T5 overflows in float16.
        self._mixed = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)

    def compute_gradients(self, files: Sequence[Excerpt], targets: Tensor) -> None:
        """Set the gradients of the adversarial loss. `targets` is (files, classifiers)."""
        targets = targets.to(self._device)

        def attempt() -> None:
            self.network.zero_grad()
            for part in self._parts(files):
                self._learn(WindowBatch(files[part], self._device), targets[part], targets.numel())

        self._within_memory(attempt, files)

    @torch.no_grad()
    def chances(self, files: Sequence[Windows], windows_per_file: int) -> Tensor:
        """Each classifier's chance of a defect: (files, classifiers), on the CPU."""
        excerpts = [even_excerpt(file, windows_per_file) for file in files]

        def attempt() -> Tensor:
            batches = (WindowBatch(excerpts[part], self._device) for part in self._parts(excerpts))
            return torch.cat([self._logits(each, self.network.embed(each.ids)) for each in batches])

        return defect_chances(self._within_memory(attempt, excerpts)).cpu()

    def _logits(self, batch: WindowBatch, embeddings: Tensor) -> Tensor:
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._mixed):
            return batch.logits(self.network, embeddings)

    def _learn(self, batch: WindowBatch, targets: Tensor, count: int) -> None:
        def learn(perturbation: Tensor, weight: float) -> Tensor:
            embeddings = self.network.embed(batch.ids) + perturbation
            logits = self._logits(batch, embeddings)
            loss = binary_cross_entropy_with_logits(logits, targets, reduction="sum") / count
            if not weight:
                return torch.autograd.grad(loss, embeddings)[0]
            embeddings.retain_grad()
            torch.autograd.backward(loss * weight)
            assert embeddings.grad is not None
            return embeddings.grad

        with torch.no_grad():
            radius = self.config.perturbation * length(self.network.embed(batch.ids))
        ADVERSARIES[self.config.adversary](learn, radius)

    def _parts(self, files: Sequence[Excerpt]) -> Iterator[slice]:
        start = windows = 0
        for index, file in enumerate(files):
            if windows and windows + len(file.ids) > self._windows_at_once:
                yield slice(start, index)
                start, windows = index, 0
            windows += len(file.ids)
        yield slice(start, len(files))

    def _within_memory(self, attempt: Callable[[], Result], files: Sequence[Excerpt]) -> Result:
        """Halve the parts until they fit. Their gradients add up to the whole batch's."""
        while True:
            try:
                return attempt()
            except torch.OutOfMemoryError:
                if self._windows_at_once <= 1:
                    raise out_of_memory() from None
            windows = sum(len(file.ids) for file in files)
            self._windows_at_once = max(1, min(self._windows_at_once, windows) // 2)
            log.warning("Out of GPU memory: reading %d windows at a time.", self._windows_at_once)
            torch.cuda.empty_cache()


def out_of_memory() -> FaultcastError:
    return FaultcastError(
        "The GPU has too little free memory for this encoder, even one file at a time. "
        "Free some memory, name a smaller encoder, or use the compact profile."
    )


def _make_gpu_repeatable() -> None:
    """Make GPU kernels add in a fixed order, so that one seed gives one model."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
