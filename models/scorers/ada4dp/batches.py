"""Batches of files, with their windows grouped by length so that little padding is computed."""

from collections.abc import Sequence

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray
from torch import Tensor

from faultcast.mining.support.numbers import spread
from faultcast.models.scorers.ada4dp.network import Ada4DPNetwork
from faultcast.models.scorers.ada4dp.windows import PADDING, Windows

# A smaller group costs more in kernel launches than its shorter rows save.
_TOKENS_PER_GROUP = 16_384


class Excerpt(Struct, frozen=True):
    """Some of a file's windows, weighted to stand for all of its words."""

    ids: NDArray[np.int32]
    log_words: NDArray[np.float64]


def _excerpt(file: Windows, chosen: NDArray[np.int64]) -> Excerpt:
    words = file.words[chosen]
    return Excerpt(file.ids[chosen], np.log(words * file.words.sum() / words.sum()))


def even_excerpt(file: Windows, limit: int) -> Excerpt:
    return _excerpt(file, spread(len(file), limit))


def random_excerpt(file: Windows, limit: int, dropout: float, rng: np.random.Generator) -> Excerpt:
    """Dropped tokens become id 0, which spells no word."""
    excerpt = _excerpt(file, rng.permutation(len(file))[:limit])
    excerpt.ids[(rng.random(excerpt.ids.shape) < dropout) & (excerpt.ids != PADDING)] = 0
    return excerpt


class WindowBatch:
    def __init__(self, files: Sequence[Excerpt], device: torch.device) -> None:
        ids = np.concatenate([file.ids for file in files])
        lengths = (ids != PADDING).sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        counts = np.array([len(file.ids) for file in files])
        filled = np.arange(counts.max()) < counts[:, None]  # (files, windows)
        rows = np.zeros(filled.shape, np.int64)
        rows[filled] = np.argsort(order)
        log_words = np.full(filled.shape, -np.inf, np.float32)
        log_words[filled] = np.concatenate([file.log_words for file in files])

        self.ids = torch.from_numpy(ids[order]).to(device)  # (windows, tokens), shortest first
        self._present = self.ids != PADDING
        self._rows = torch.from_numpy(rows).to(device)
        self._log_words = torch.from_numpy(log_words).to(device)
        groups = np.array_split(lengths[order], max(1, ids.size // _TOKENS_PER_GROUP))
        self._sizes = [len(group) for group in groups]
        self._lengths = [-(-int(group[-1]) // 8) * 8 for group in groups]

    def logits(self, network: Ada4DPNetwork, embeddings: Tensor) -> Tensor:
        """(windows, tokens, width) -> (files, classifiers)"""
        groups = zip(
            torch.split(embeddings, self._sizes),
            torch.split(self._present, self._sizes),
            self._lengths,
            strict=True,
        )
        evidence = [network.read(rows[:, :end], present[:, :end]) for rows, present, end in groups]
        return network.pool(torch.cat(evidence)[self._rows], self._log_words)
