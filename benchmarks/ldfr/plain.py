"""LDFR's network as a plain torch loop: the reference for the batched trainer."""

from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn import functional

from faultcast.models.scorers.ldfr.embedding import LENGTH_FLOOR, Networks
from faultcast.models.scorers.ldfr.networks import initial_layers
from faultcast.models.scorers.ldfr.presets import Preset
from faultcast.models.scorers.ldfr.triplets import Task


class PlainNetwork(nn.Module):
    def __init__(self, columns: int, width: int) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(columns, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.output = nn.Linear(width, 1)

    def forward(self, rows: Tensor) -> Tensor:
        hidden: Tensor = self.hidden(rows)
        return hidden / (hidden.square().sum(1, keepdim=True) + LENGTH_FLOOR).sqrt()


def fit_plainly(task: Task, preset: Preset, stream: Iterator[tuple[Tensor, Tensor]]) -> Networks:
    """Train one network with autograd, from the batched trainer's weights and batches."""
    network = PlainNetwork(task.metrics.shape[1], preset.width)
    for parameter, start in zip(network.parameters(), initial_layers(task, preset), strict=True):
        parameter.data.copy_(torch.from_numpy(start).view_as(parameter))
    defect_weight = torch.tensor(float(task.loss.defect_weight))
    optimiser = torch.optim.Adam(network.parameters())
    for steps, rate in preset.schedule:
        optimiser.param_groups[0]["lr"] = rate
        for rows, labels in islice(stream, steps):
            embedding = network(rows[0])
            triplet_loss = functional.triplet_margin_with_distance_loss(
                *embedding.chunk(3),
                distance_function=lambda a, b: (a - b).square().sum(1),
                margin=preset.margin,
            )
            cross_entropy = functional.binary_cross_entropy_with_logits(
                network.output(embedding).flatten(), labels.flatten(), pos_weight=defect_weight
            )
            optimiser.zero_grad()
            torch.autograd.backward(task.loss.triplet_weight * triplet_loss + cross_entropy)
            optimiser.step()
    layers = network.hidden.parameters()
    return Networks(*(p.detach().numpy().reshape(1, preset.width, -1) for p in layers))
