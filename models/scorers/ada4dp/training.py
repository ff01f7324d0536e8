"""Trains Ada4DP within a fixed amount of work, and exports it for scoring."""

import hashlib
import json
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray

from faultcast.mining.support.arrays import read_arrays, write_arrays
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.numbers import spread
from faultcast.models.scorers.ada4dp.checkpoints import Checkpoint
from faultcast.models.scorers.ada4dp.config import Ada4DPConfig
from faultcast.models.scorers.ada4dp.encoders import make_encoder
from faultcast.models.scorers.ada4dp.network import Ada4DPNetwork
from faultcast.models.scorers.ada4dp.runner import DeviceRunner, out_of_memory
from faultcast.models.scorers.ada4dp.scoring import (
    NETWORK_FILE,
    SETTINGS_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
)
from faultcast.models.scorers.ada4dp.stages import Examples, Stage
from faultcast.models.scorers.ada4dp.subwords import Subwords
from faultcast.models.scorers.ada4dp.windows import WindowCutter, Windows
from faultcast.syntax.languages.source import Tokens


class TrainedAda4DP(Struct, frozen=True):
    runner: DeviceRunner
    cutter: WindowCutter

    def predict(self, files: Sequence[Tokens]) -> NDArray[np.float32]:
        """Each whole file's score, from the torch network."""
        windows = [self.cutter.cut(file) for file in files]
        return self.runner.chances(windows, max(map(len, windows))).mean(dim=1).numpy()

    def export(self, folder: Path, with_weights: bool = False) -> None:
        """Write what `Ada4DPScorer` reads: 32-bit weights for a CPU, wherever they were trained."""
        network, config = self.runner.network, self.runner.config
        folder.mkdir(parents=True, exist_ok=True)
        device = network.slopes.device
        with warnings.catch_warnings(action="ignore"):  # notes on tracing, not for users
            torch.onnx.export(
                network.cpu(),
                (torch.zeros((2, config.window), dtype=torch.int32),),
                str(folder / NETWORK_FILE),
                input_names=["ids"],
                output_names=["evidence"],
                dynamic_axes={"ids": {0: "windows"}, "evidence": {0: "windows"}},
                dynamo=False,  # the newer exporter cannot trace this encoder with a Bi-GRU
            )
        if with_weights:
            weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
            write_arrays(folder / WEIGHTS_FILE, weights)
        network.to(device)
        (folder / TOKENIZER_FILE).write_bytes(self.cutter.tokenizer.stored.encode())
        settings = {
            "window": config.window,
            "token_budget": config.token_budget,
            "file_budget": config.file_budget,
            "slopes": network.slopes.tolist(),
            "centres": network.centres.tolist(),
        }
        (folder / SETTINGS_FILE).write_text(json.dumps(settings, indent=1), encoding="utf-8")


def train(
    files: Sequence[Tokens],
    labels: np.ndarray,
    validation: np.ndarray,
    unlabelled: Sequence[Tokens],
    config: Ada4DPConfig,
    device: str,
    checkpoints: Path | None,
    start: Path | None = None,
) -> TrainedAda4DP:
    """Train on the labelled files, then with the unlabelled. Only the files needed are read.

    `validation` marks the rows that choose the stopping point. `checkpoints` is a folder for
    this model alone. `start` is the folder of a pooled model to carry on from.
    """
    try:
        model, training, held_out = prepare(files, labels, validation, config, device, start)
        chosen = spread(len(unlabelled), config.unlabelled_files if config.dual else 0)
        recent = [model.cutter.cut(unlabelled[row]) for row in chosen.tolist()]
        digest = _digest(model, training, held_out, recent) if checkpoints else ""
        stages: dict[str, list[Windows]] = {"labelled": []}
        if recent:
            stages["dual"] = recent
        for name, extra in stages.items():
            checkpoint = (
                Checkpoint(checkpoints / f"{name}.safetensors", digest) if checkpoints else None
            )
            Stage(model.runner, training, held_out, extra).run(checkpoint)
    except torch.OutOfMemoryError:  # the weights or the optimiser, which no smaller batch helps
        raise out_of_memory() from None
    return model


def prepare(
    files: Sequence[Tokens],
    labels: np.ndarray,
    validation: np.ndarray,
    config: Ada4DPConfig,
    device: str,
    start: Path | None = None,
) -> tuple[TrainedAda4DP, Examples, Examples]:
    """A model that has learned only its vocabulary, and its training and validation examples."""
    if not len(files):
        raise FaultcastError(
            "Ada4DP has no labelled file to learn from. Train on a longer history."
        )
    labels, validation = labels.astype(bool), validation.astype(bool)
    if len(np.unique(labels[~validation])) < len(np.unique(labels)):
        validation = np.zeros_like(validation)  # a class that is only there is needed for training
    rng = np.random.default_rng(config.seed)
    rows = _choose(labels, ~validation, config.training_files, rng)
    held_rows = _choose(labels, validation, config.validation_files, rng)
    tokens = [files[row] for row in rows.tolist()]
    sizes = np.log([max(1, len(file.words)) for file in tokens])
    centre = np.mean([sizes[labels[rows] == label].mean() for label in np.unique(labels[rows])])
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(config.seed)
        encoder, tokenizer = make_encoder(config.encoder, tokens, start and start / TOKENIZER_FILE)
        network = Ada4DPNetwork(encoder, config, float(centre)).train()
    if start:
        weights = read_arrays(start / WEIGHTS_FILE)
        network.load_state_dict({name: torch.from_numpy(weights[name]) for name in weights})
    cutter = WindowCutter(Subwords(tokenizer.to_str()), config.window)
    return (
        TrainedAda4DP(DeviceRunner(network, config, device), cutter),
        Examples([cutter.cut(file) for file in tokens], labels[rows]),
        Examples([cutter.cut(files[row]) for row in held_rows.tolist()], labels[held_rows]),
    )


def _choose(
    labels: NDArray[np.bool_], allowed: NDArray[np.bool_], limit: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Up to `limit` of the allowed rows, in order, split as evenly as the classes allow."""
    rare, common = sorted((np.flatnonzero(allowed & side) for side in (labels, ~labels)), key=len)
    rare = rng.permutation(rare)[: limit // 2]
    return np.sort(np.concatenate([rare, rng.permutation(common)[: limit - len(rare)]]))


def _digest(
    model: TrainedAda4DP, training: Examples, validation: Examples, unlabelled: Sequence[Windows]
) -> str:
    """Everything that decides the result: settings, first weights, files and labels."""
    network = model.runner.network
    digest = hashlib.sha256(
        repr((model.runner.config, network.slopes.device, torch.__version__)).encode()
    )
    for weights in network.state_dict().values():
        digest.update(weights.cpu().numpy().tobytes())
    for labels in (training.labels, validation.labels):
        digest.update(repr(labels.tolist()).encode())
    for file in (*training.files, *validation.files, *unlabelled):
        digest.update(len(file).to_bytes(8) + file.ids.tobytes() + file.words.tobytes())
    return digest.hexdigest()
