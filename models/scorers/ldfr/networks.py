"""Trains many of LDFR's small networks as one batched tensor."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from faultcast.models.scorers.ldfr.embedding import LENGTH_FLOOR, Embedder, Networks, Scaler
from faultcast.models.scorers.ldfr.presets import Preset
from faultcast.models.scorers.ldfr.triplets import Task, batches


def fit_embedders(tasks: Sequence[Task], preset: Preset, device: str = "cpu") -> list[Embedder]:
    """One embedder for each task. The tasks may differ in anything but their column count."""
    scalers = [Scaler.fit(task.metrics) for task in tasks]
    scaled = [scaler.apply(task.metrics) for scaler, task in zip(scalers, tasks, strict=True)]
    starts = zip(*(initial_layers(task, preset) for task in tasks), strict=True)
    layers = [torch.from_numpy(np.concatenate(arrays)).to(device) for arrays in starts]
    weights = [[task.loss.triplet_weight, task.loss.defect_weight] for task in tasks]
    per_network = torch.tensor(weights, device=device).float().repeat_interleave(preset.networks, 0)
    triplet_weight, defect_weight = per_network.T.reshape(2, -1, 1, 1)

    optimiser = torch.optim.Adam(layers, fused=True)
    stream = batches(tasks, scaled, preset, device)
    for steps, rate in preset.schedule:
        optimiser.param_groups[0]["lr"] = rate
        for rows, labels in islice(stream, steps):
            slopes = _gradients(layers, rows, labels, triplet_weight, defect_weight, preset.margin)
            for layer, slope in zip(layers, slopes, strict=True):
                layer.grad = slope
            optimiser.step()

    hidden = [np.split(layer.cpu().numpy(), len(tasks)) for layer in layers[:4]]
    return [
        Embedder(scaler, Networks(*arrays))
        for scaler, *arrays in zip(scalers, *hidden, strict=True)
    ]


def initial_layers(task: Task, preset: Preset) -> list[np.ndarray]:
    """Xavier weights and zero biases for the two hidden layers and the output."""
    rng = np.random.default_rng([task.seed, 1])
    width, layers = preset.width, []
    for outputs, inputs in ((width, task.metrics.shape[1]), (width, width), (1, width)):
        bound = np.sqrt(6 / (inputs + outputs))
        layers.append(rng.uniform(-bound, bound, (preset.networks, outputs, inputs)))
        layers.append(np.zeros((preset.networks, outputs, 1)))
    return [layer.astype(np.float32) for layer in layers]


def _gradients(
    layers: Sequence[Tensor],
    rows: Tensor,
    labels: Tensor,
    triplet_weight: Tensor,
    defect_weight: Tensor,
    margin: float,
) -> list[Tensor]:
    """Each layer's gradient of mean triplet loss + mean weighted cross-entropy.

    Written out because autograd's temporaries cost more than the arithmetic at this size.
    Activations are [networks, width, rows], so that sums over the width vectorise.
    """
    first_weight, first_bias, second_weight, second_bias, out_weight, out_bias = layers
    size = rows.shape[1]
    hidden = torch.bmm(first_weight, rows.mT).add_(first_bias).relu_()
    embedding = torch.bmm(second_weight, hidden).add_(second_bias).relu_()
    shrink = _dot(embedding, embedding).add_(LENGTH_FLOOR).rsqrt_()
    embedding.mul_(shrink)

    d_logit = _dot(embedding, out_weight.mT).add_(out_bias).sigmoid_().sub_(labels)
    d_logit.mul_(labels * ((defect_weight - 1) / size) + 1 / size)
    d_second = out_weight.mT * d_logit

    anchor, positive, negative = embedding.chunk(3, dim=2)
    near, far = anchor - positive, anchor - negative
    apart = near - far
    violation = _dot(apart, near + far).add_(margin)  # |near|^2 - |far|^2 + margin
    d_margin = violation.relu_().sign_().mul_(triplet_weight * (6 / size))
    d_anchor, d_positive, d_negative = d_second.chunk(3, dim=2)
    d_anchor.addcmul_(apart, d_margin)
    d_positive.addcmul_(near, d_margin, value=-1)
    d_negative.addcmul_(far, d_margin)

    # Back through the unit length, then through each ReLU.
    d_second.addcmul_(embedding, _dot(d_second, embedding), value=-1).mul_(shrink)
    d_second.mul_(embedding.sign())
    d_first = torch.bmm(second_weight.mT, d_second).mul_(hidden.sign())
    return [
        torch.bmm(d_first, rows),
        d_first.sum(2, keepdim=True),
        torch.bmm(d_second, hidden.mT),
        d_second.sum(2, keepdim=True),
        torch.bmm(d_logit, embedding.mT),
        d_logit.sum(2, keepdim=True),
    ]


def _dot(left: Tensor, right: Tensor) -> Tensor:
    return (left * right).sum(1, keepdim=True)
