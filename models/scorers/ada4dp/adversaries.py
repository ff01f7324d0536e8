"""Adversarial training: four ways to perturb the embeddings, behind one interface.

A method is given `learn` and the radius. `learn(perturbation, weight)` adds `weight` times the
gradient of the perturbed loss to the network's, and returns the gradient of the embeddings.
Lengths are Euclidean and taken for each window, so a batch can be split without changing them.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from faultcast.models.scorers.ada4dp.config import Adversary

Learn = Callable[[Tensor, float], Tensor]
_STEPS = 3


def length(windows: Tensor) -> Tensor:
    """(windows, tokens, width) -> (windows, 1, 1)"""
    lengths: Tensor = torch.linalg.vector_norm(windows, dim=(1, 2), keepdim=True)
    return lengths


def _scaled(direction: Tensor, radius: Tensor) -> Tensor:
    return direction / length(direction).clamp(min=1e-20) * radius


def _climb(perturbation: Tensor, gradient: Tensor, radius: Tensor) -> Tensor:
    """Go half the radius uphill, and back into the ball."""
    moved = perturbation + _scaled(gradient, radius / 2)
    return _scaled(moved, torch.minimum(length(moved), radius))


def _none(learn: Learn, radius: Tensor) -> None:
    learn(torch.zeros_like(radius), 1.0)


def _fgm(learn: Learn, radius: Tensor) -> None:
    """Miyato, Dai and Goodfellow: one step along the gradient."""
    learn(_scaled(learn(torch.zeros_like(radius), 0.5), radius), 0.5)


def _fgsm(learn: Learn, radius: Tensor) -> None:
    """Goodfellow, Shlens and Szegedy: one step along the gradient's sign."""
    learn(_scaled(learn(torch.zeros_like(radius), 0.5).sign(), radius), 0.5)


def _pgd(learn: Learn, radius: Tensor) -> None:
    """Madry and others: several steps uphill, learning from the start and the end."""
    perturbation = torch.zeros_like(radius)
    for step in range(_STEPS):
        perturbation = _climb(perturbation, learn(perturbation, 0.0 if step else 0.5), radius)
    learn(perturbation, 0.5)


def _freelb(learn: Learn, radius: Tensor) -> None:
    """Zhu and others: several steps uphill, learning from every one."""
    perturbation = torch.zeros_like(radius)
    for _ in range(_STEPS):
        perturbation = _climb(perturbation, learn(perturbation, 1 / _STEPS), radius)


ADVERSARIES: dict[Adversary, Callable[[Learn, Tensor], None]] = {
    "none": _none,
    "fgm": _fgm,
    "fgsm": _fgsm,
    "pgd": _pgd,
    "freelb": _freelb,
}
