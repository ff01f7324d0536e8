"""Mini-batches of triplets for many training sets at once."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor

from faultcast.models.scorers.ldfr.presets import HYBRID, Loss, Preset

STEPS_AT_ONCE = 16  # row numbers are drawn for this many steps in one go


class Task(Struct, frozen=True, eq=False):
    """One ensemble to train. `labels` is boolean and holds both classes."""

    metrics: np.ndarray
    labels: np.ndarray
    seed: int
    loss: Loss = HYBRID


def batches(
    tasks: Sequence[Task], scaled: Sequence[np.ndarray], preset: Preset, device: str
) -> Iterator[tuple[Tensor, Tensor]]:
    """Endless rows [networks, 3 x triplets, columns] and labels [networks, 1, 3 x triplets].

    A network's rows are its anchors, then their positives, then their negatives. All tasks read
    one stream of random numbers, each over its own shuffle of its rows, so a task's batches
    depend on its seed and not on the tasks beside it. Each batch overwrites the one before.
    """
    table = torch.cat([_clean_first(*pair) for pair in zip(tasks, scaled, strict=True)]).to(device)
    counts = torch.tensor([[(~t.labels).sum(), t.labels.sum()] for t in tasks], device=device)
    clean, defective = counts.T.reshape(2, -1, 1, 1)
    start = (clean + defective).cumsum(0) - clean - defective
    stream = torch.Generator().manual_seed(0)  # on the CPU, so that every device gets these batches
    per_task = (preset.networks, 3 * preset.triplets)
    rows = table.new_empty(len(tasks), *per_task, table.shape[1])
    while True:
        shape = (STEPS_AT_ONCE, 1, preset.networks, 4 * preset.triplets)
        chance = torch.rand(shape, generator=stream, dtype=torch.float64).to(device)
        for_class, for_row = chance.tensor_split([preset.triplets], dim=-1)
        anchor = for_class * (clean + defective) >= clean
        labels = torch.cat([anchor, anchor, ~anchor], dim=-1).long()
        picks = (for_row * (clean + labels * (defective - clean))).long() + labels * clean + start
        for step_picks, step_labels in zip(picks, labels.float(), strict=True):
            torch.index_select(table, 0, step_picks.flatten(), out=rows.flatten(0, 2))
            if preset.input_noise:
                noise = torch.randn(rows.shape[1:], generator=stream).to(device)
                rows.add_(noise, alpha=preset.input_noise)
            yield rows.flatten(0, 1), step_labels.flatten(0, 1).unsqueeze(1)


def _clean_first(task: Task, scaled: np.ndarray) -> Tensor:
    shuffle = np.random.default_rng(task.seed).random(len(scaled))
    return torch.from_numpy(scaled[np.lexsort((shuffle, task.labels))]).float()
