"""Scores files with an exported model, without torch."""

import json
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from faultcast.mining.support.environment import lent_environment
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.numbers import spread
from faultcast.models.scorers.ada4dp.subwords import Subwords
from faultcast.models.scorers.ada4dp.windows import WindowCutter
from faultcast.syntax.languages.source import Tokens

with lent_environment(ORT_DISABLE_TELEMETRY="1"):  # it reports its use by default
    import onnxruntime

    onnxruntime.disable_telemetry_events()

NETWORK_FILE = "network.onnx"
TOKENIZER_FILE = "tokenizer.json"
SETTINGS_FILE = "settings.json"
WEIGHTS_FILE = "weights.npz"  # in a pooled model, for training to start from

_CACHED_WINDOWS = 200_000
_TOKENS_PER_RUN = 2048


class FileEstimate(Struct, frozen=True):
    file: float  # for the file as changed
    changed: float  # from the windows that hold changed lines alone; 0 with no changed line
    tokens_read: int


class Ada4DPScorer:
    def __init__(self, folder: Path) -> None:
        try:
            settings = json.loads((folder / SETTINGS_FILE).read_bytes())
            self.token_budget: int = settings["token_budget"]
            self.file_budget: int = settings.get("file_budget", self.token_budget)
            self._window: int = settings["window"]
            self._slopes = np.array(settings["slopes"])
            self._centres = np.array(settings["centres"])
            self._cutter = WindowCutter(
                Subwords((folder / TOKENIZER_FILE).read_text("utf-8")), self._window
            )
            self._session = _open_network(folder / NETWORK_FILE)
        except Exception as error:  # onnxruntime's errors have no narrower common class
            raise FaultcastError(
                f"The Ada4DP model in {folder} cannot be read ({error}). Train it again."
            ) from error
        self._cache: OrderedDict[bytes, tuple[float, ...]] = OrderedDict()

    def score(self, tokens: Tokens, changed_lines: Sequence[int], budget: int) -> FileEstimate:
        """Read the changed windows, then others, up to `budget` tokens but at least one window."""
        windows = self._cutter.cut(tokens)
        is_changed = windows.holding(changed_lines)
        changed, others = np.flatnonzero(is_changed), np.flatnonzero(~is_changed)
        room = max(1, budget // self._window)
        changed = changed[spread(len(changed), room)]
        read = np.concatenate([changed, others[spread(len(others), room - len(changed))]])
        evidence, words = self._evidence(windows.ids[read]), windows.words[read]
        file = self._pool(evidence, words, windows.words.sum())
        head = slice(len(changed))
        changed_words = windows.words[is_changed].sum()
        part = self._pool(evidence[head], words[head], changed_words) if len(changed) else 0.0
        return FileEstimate(file, part, len(read) * self._window)

    def _pool(
        self, evidence: NDArray[np.float64], words: NDArray[np.float64], total: float
    ) -> float:
        """The numpy twin of `Ada4DPNetwork.pool`: the windows read stand for `total` words."""
        log_words = np.log(words * total / words.sum())[:, None]
        logits = self._slopes * (np.logaddexp.reduce(evidence + log_words) - self._centres)
        return float(np.mean(0.5 + 0.5 * np.tanh(logits / 2)))

    def _evidence(self, ids: NDArray[np.int32]) -> NDArray[np.float64]:
        keys = [row.tobytes() for row in ids]
        unseen = [index for index, key in enumerate(keys) if key not in self._cache]
        per_run = max(2, _TOKENS_PER_RUN // self._window)
        for start in range(0, len(unseen), per_run):
            rows = unseen[start : start + per_run]
            # A single row would take another matrix kernel, which rounds differently.
            batch = ids[rows * 2 if len(rows) == 1 else rows]
            (results,) = self._session.run(None, {"ids": batch})
            for row, result in zip(rows, results.tolist(), strict=False):
                self._cache[keys[row]] = tuple(result)
        evidence = np.array([self._cache[key] for key in keys])
        while len(self._cache) > _CACHED_WINDOWS:
            self._cache.popitem(last=False)
        return evidence


def _open_network(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    if path.stat().st_size < 5_000_000:  # threads cost a small network more than they save
        options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
