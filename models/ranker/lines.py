"""Which of a file's new lines are likeliest to hold the defect, from their tokens and shape."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from faultcast.mining.features.syntax import indent
from faultcast.syntax.languages.interface import Language

LINE_SLOTS = 4096
_REACH = 2  # unchanged lines that a hotspot may span
_MAX_SPAN = 15
_MAX_HOTSPOTS = 3


def line_slots(language: Language, lines: Sequence[bytes]) -> list[list[int]]:
    """For each line of code, the slots of the weights that apply to it."""
    keys = [b"".join(line.split()) for line in lines]
    copies = Counter(keys)
    tokenized = [
        [t[:1] if t[0] in b"\"'" else t for t in language.token.findall(line)] for line in lines
    ]
    lines_with = Counter(token for tokens in tokenized for token in set(tokens))
    seen: set[bytes] = set()
    slots = []
    for line, key, tokens in zip(lines, keys, tokenized, strict=True):
        signs = {
            *tokens,
            b"starts %b" % b"".join(tokens[:1]),
            b"ends %b" % key[-1:],
            b"length %d" % min(len(key) // 10, 10),
            b"calls %d" % min(key.count(b"("), 4),
            b"indent %d" % min(indent(line) // 4, 6),
            b"copies %d" % min(copies[key], 3),
            b"tokens %d" % min(len(tokens), 12),
            b"only here %d" % min(sum(lines_with[token] == 1 for token in tokens), 4),
            b"first here %d" % min(len(set(tokens) - seen), 4),
        }
        seen.update(tokens)
        slots.append(sorted({zlib.crc32(sign) % LINE_SLOTS for sign in signs}))
    return slots


def line_shares(weights: np.ndarray, language: Language, lines: Sequence[bytes]) -> np.ndarray:
    """How a file's risk divides among its new lines."""
    odds = np.exp([weights[slots].sum() for slots in line_slots(language, lines)])
    return np.asarray(odds / odds.sum())


def hotspots(numbers: Sequence[int], shares: np.ndarray) -> list[tuple[int, int]]:
    """The runs of new lines that hold the most risk, best first. `numbers` are rising."""
    lines, left = np.array(numbers), shares.copy()
    breaks = np.flatnonzero(np.diff(lines, append=np.inf) > _REACH + 1) + 1
    places = np.arange(len(lines))
    ends = np.minimum(
        np.searchsorted(lines, lines + _MAX_SPAN), breaks[np.searchsorted(breaks, places, "right")]
    )
    spans: list[tuple[int, int]] = []
    while len(spans) < _MAX_HOTSPOTS and left.any():
        totals = np.append(0, left.cumsum())
        start = int(np.argmax(totals[ends] - totals[:-1]))
        inside = start + np.flatnonzero(left[start : ends[start]])
        spans.append((int(lines[inside[0]]), int(lines[inside[-1]])))
        left[start : ends[start]] = 0
    return spans
