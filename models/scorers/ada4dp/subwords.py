"""Splits a word by a stored `tokenizer.json`.

The `tokenizers` library does the same, but it would add 42 MB to every scoring install. This reads
the three kinds of vocabulary that T5 encoders have: plain BPE, as the compact profile learns it;
BPE over bytes, as CodeT5's; and Unigram, as T5's own.
"""

import json
import math
import re
import unicodedata
from itertools import pairwise

_PIECES = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+(?!\S)|\s+")
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_LETTERS = {byte: 256 + at for at, byte in enumerate(sorted(set(range(256)) - set(_VISIBLE)))}
_WORD_START = "\u2581"
_UNKNOWN_COST = 10.0
_UNRANKED = 1 << 29


class Subwords:
    def __init__(self, stored: str) -> None:
        self.stored = stored
        settings = json.loads(stored)
        model = settings["model"]
        self._is_bytes = "ByteLevel" in str(settings["pre_tokenizer"])
        self._costs: dict[str, float] = {}
        if model["type"] == "Unigram":
            self._ids = {piece: at for at, (piece, _) in enumerate(model["vocab"])}
            self._costs = {piece: -score for piece, score in model["vocab"]}
            self._unknown, self._dearest = model["unk_id"], max(self._costs.values())
        elif model["type"] == "BPE":
            self._ids, self._unknown = model["vocab"], model["vocab"].get(model["unk_token"], 0)
            self._ranks = {(left, right): at for at, (left, right) in enumerate(model["merges"])}
        else:
            raise ValueError(f"its vocabulary is of the kind {model['type']}")

    def encode(self, text: str) -> list[int]:
        if self._costs:
            words = unicodedata.normalize("NFKC", text).split()
            pieces = [piece for word in words for piece in self._cheapest(_WORD_START + word)]
        elif self._is_bytes:
            words = [
                word.encode().decode("latin-1").translate(_BYTE_LETTERS)
                for word in _PIECES.findall(text)
            ]
            pieces = [piece for word in words for piece in self._merged(word)]
        else:
            pieces = self._merged(text)
        ids = [self._ids.get(piece, self._unknown) for piece in pieces]
        # A run of unknown pieces counts as one.
        return [id_ for before, id_ in pairwise([-1, *ids]) if not before == id_ == self._unknown]

    def _merged(self, word: str) -> list[str]:
        """Joins the pair of neighbouring pieces that has the lowest rank, while one has a rank."""
        pieces, rank_of = list(word), self._ranks.get
        ranks = [rank_of(pair, _UNRANKED) for pair in pairwise(pieces)]
        while (lowest := min(ranks, default=_UNRANKED)) != _UNRANKED:
            at = ranks.index(lowest)
            pieces[at] += pieces.pop(at + 1)
            del ranks[at]
            if at:
                ranks[at - 1] = rank_of((pieces[at - 1], pieces[at]), _UNRANKED)
            if at < len(ranks):
                ranks[at] = rank_of((pieces[at], pieces[at + 1]), _UNRANKED)
        return pieces

    def _cheapest(self, word: str) -> list[str]:
        best: list[tuple[float, list[str]]] = [(0.0, [])]
        for end in range(1, len(word) + 1):
            options = []
            for start, (cost, pieces) in enumerate(best):
                otherwise = self._dearest + _UNKNOWN_COST if start == end - 1 else math.inf
                options.append((cost + self._costs.get(word[start:end], otherwise), start, pieces))
            cost, start, pieces = min(options)
            best.append((cost, [*pieces, word[start:end]]))
        return best[-1][1]
