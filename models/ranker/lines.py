"""Which of a file's new lines are likeliest to hold the defect, from their tokens and shape."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from faultcast.mining.features.syntax import indent
from faultcast.mining.languages.interface import Language

LINE_SLOTS = 4096
_REACH = 2  # unremarkable lines that a hotspot may span between two suspicious ones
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


def hotspots(
    numbers: Sequence[int], shares: np.ndarray, method_at: Callable[[int], object]
) -> list[tuple[int, int]]:
    """Runs of the most suspicious lines, best first, none crossing from one method to another.

    `numbers` are the lines' numbers, rising.
    """
    best = np.argsort(-shares, kind="stable")[: min(12, 2 + len(numbers) // 4)]
    runs: list[list[int]] = []
    for place in sorted(best.tolist()):
        line = numbers[place]
        if (
            runs
            and line - numbers[runs[-1][-1]] <= _REACH + 1
            and line - numbers[runs[-1][0]] < _MAX_SPAN
            and method_at(line) == method_at(numbers[runs[-1][0]])
        ):
            runs[-1].append(place)
        else:
            runs.append([place])
    runs.sort(key=lambda run: -shares[run].sum())
    return [(numbers[run[0]], numbers[run[-1]]) for run in runs[:_MAX_HOTSPOTS]]
