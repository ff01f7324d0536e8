"""Words to subword ids, cut into short windows. Training and scoring share this code."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from faultcast.models.scorers.ada4dp.subwords import Subwords
from faultcast.syntax.languages.source import Tokens

PADDING = -1
SUBWORDS_PER_WORD = 4  # the rest of a long name is dropped
_EMPTY_FILE = Tokens(("package",), (1,))


class Windows(Struct, frozen=True):
    """All the tokens of one file, cut into windows."""

    ids: NDArray[np.int32]  # (windows, tokens), ending in PADDING
    words: NDArray[np.float64]  # (windows,): a word cut by a border counts partly on each side
    first_lines: NDArray[np.int64]
    last_lines: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)

    def holding(self, lines: Sequence[int]) -> NDArray[np.bool_]:
        """Which windows hold these lines. A line with no words belongs to the window above."""
        last = np.maximum(np.searchsorted(self.first_lines, lines, side="right") - 1, 0)
        first = np.minimum(np.searchsorted(self.last_lines, lines), last)
        opened = np.bincount(first, minlength=len(self))
        closed = np.bincount(last + 1, minlength=len(self) + 1)[:-1]
        return np.cumsum(opened - closed) > 0


def spelling(word: str) -> str:
    """What the tokenizer sees. The space marks the start of a word, as in running text."""
    return " " + word[:64]


class WindowCutter:
    def __init__(self, tokenizer: Subwords, window: int) -> None:
        self.tokenizer = tokenizer
        self._window = window
        self._subwords = lru_cache(maxsize=100_000)(self._encode)

    def cut(self, tokens: Tokens) -> Windows:
        tokens = tokens if tokens.words else _EMPTY_FILE
        subwords = list(map(self._subwords, tokens.words))
        counts = np.fromiter(map(len, subwords), np.int64)
        flat = np.fromiter(chain.from_iterable(subwords), np.int32)
        lines = np.repeat(tokens.lines, counts)
        borders = self._borders(flat)
        ids = np.full((len(borders) - 1, self._window), PADDING, np.int32)
        ids[np.arange(self._window) < np.diff(borders)[:, None]] = flat
        words = np.add.reduceat(np.repeat(1 / counts, counts), borders[:-1])
        return Windows(ids, words, lines[borders[:-1]], lines[borders[1:] - 1])

    def _encode(self, word: str) -> list[int]:
        ids = self.tokenizer.encode(spelling(word))
        return ids[:SUBWORDS_PER_WORD] or [0]

    def _borders(self, flat: NDArray[np.int32]) -> NDArray[np.int64]:
        """End each window, in its second half, where the neighbouring ids hash lowest.

        Borders then follow the content, and most windows survive an edit elsewhere in the file.
        """
        ids = flat.astype(np.uint32)
        hashes = (np.roll(ids, 1) * np.uint32(40503) + ids + np.uint32(1)) * np.uint32(2654435761)
        borders = [0]
        while len(flat) - borders[-1] > self._window:
            earliest, latest = borders[-1] + self._window // 2, borders[-1] + self._window
            borders.append(latest - int(hashes[latest:earliest:-1].argmin()))
        return np.array([*borders, len(flat)])
