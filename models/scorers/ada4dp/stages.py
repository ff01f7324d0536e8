"""The training loop. Stage one learns from labelled files; stage two adds pseudo-labelled ones."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy
from tqdm import tqdm

from faultcast.models.scorers.ada4dp.batches import random_excerpt
from faultcast.models.scorers.ada4dp.checkpoints import Checkpoint, State
from faultcast.models.scorers.ada4dp.network import for_each_classifier
from faultcast.models.scorers.ada4dp.runner import DeviceRunner
from faultcast.models.scorers.ada4dp.windows import Windows

_DUAL_ROUNDS = 2
_DUAL_RATE = 0.3  # of stage one's


class Examples(Struct, frozen=True):
    files: Sequence[Windows]
    labels: NDArray[np.bool_]

    @property
    def has_both_classes(self) -> bool:
        return 0 < int(self.labels.sum()) < len(self.labels)

    def balanced_draw(self, count: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """Positions of `count` files, the same number from each class that there is."""
        classes = [np.flatnonzero(self.labels == label) for label in np.unique(self.labels)]
        drawn = [
            np.resize(rng.permutation(rows), max(1, count // len(classes))) for rows in classes
        ]
        return np.concatenate(drawn)


def pseudo_label(files: Sequence[Windows], chances: Tensor, confidence: float) -> Examples:
    """Keep the files on which both classifiers are confident and agree.

    Inverting one classifier's prediction and handing it to the other then gives both this label.
    """
    defective = (chances >= confidence).all(dim=1).numpy()
    kept = defective | (chances <= 1 - confidence).all(dim=1).numpy()
    return Examples([files[index] for index in np.flatnonzero(kept).tolist()], defective[kept])


class Stage:
    """Rounds of steps. The weights after the round with the best validation loss are kept.

    All randomness comes from the seed and the step's number, so a resumed run repeats exactly.
    """

    def __init__(
        self,
        runner: DeviceRunner,
        training: Examples,
        validation: Examples,
        unlabelled: Sequence[Windows] = (),
    ) -> None:
        self._runner = runner
        self._network = network = runner.network
        self._config = config = runner.config
        self._training, self._validation, self._unlabelled = training, validation, unlabelled
        enough = math.ceil(config.max_epochs * len(training.files) / config.batch_files)
        self._steps = math.ceil(
            (config.dual_steps if unlabelled else config.steps) * min(1, enough / config.steps)
        )
        self._rounds = min(self._steps, _DUAL_ROUNDS if unlabelled else config.rounds)
        embeddings = network.encoder.embed_tokens.weight
        layers = [each for each in network.encoder.parameters() if each is not embeddings]
        heads = [*network.classifiers.parameters(), network.slopes, network.centres]
        self._optimizer = torch.optim.Adam(
            [{"params": group} for group in ([embeddings], layers, heads)], fused=True
        )
        spread = float(embeddings.detach().std())
        self._rates = (config.embedding_rate * spread, config.encoder_rate, config.head_rate)
        self._done = 0
        self._best_loss = math.inf
        self._best = self._weights()

    def run(self, checkpoint: Checkpoint | None = None) -> None:
        if checkpoint and (state := checkpoint.load()):
            self._restore(state)
        elif self._unlabelled:
            self._keep_if_best()  # pseudo-labels must improve on stage one
        name = "Ada4DP, dual learning" if self._unlabelled else "Ada4DP"
        rounds = np.array_split(np.arange(self._steps), self._rounds)[self._done :]
        with tqdm(desc=name, total=sum(map(len, rounds)), unit="step", disable=None) as progress:
            for steps in rounds:
                sources = self._sources()
                for step in steps.tolist():
                    self._step(step, sources)
                    progress.update()
                self._done += 1
                self._keep_if_best()
                if checkpoint:
                    checkpoint.save(self._state())
        self._network.zero_grad()
        self._network.load_state_dict(self._best)

    def _sources(self) -> list[Examples]:
        if not self._unlabelled:
            return [self._training]
        chances = self._runner.chances(self._unlabelled, self._config.check_windows)
        guessed = pseudo_label(self._unlabelled, chances, self._config.confidence)
        return [self._training, guessed] if guessed.has_both_classes else [self._training]

    def _step(self, step: int, sources: Sequence[Examples]) -> None:
        config = self._config
        rng = np.random.default_rng([config.seed, bool(self._unlabelled), step])
        drawn = [
            (source.files[row], source.labels[row])
            for source in sources
            for row in source.balanced_draw(config.batch_files // len(sources), rng)
        ]
        excerpts = [
            random_excerpt(file, config.windows_per_file, config.token_dropout, rng)
            for file, _ in drawn
        ]
        defective = torch.tensor([float(label) for _, label in drawn])
        targets = for_each_classifier(defective, len(self._network.classifiers))
        self._runner.compute_gradients(excerpts, targets)
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        # The rate rises over the first tenth of the steps, then falls in a line.
        share = min(10 * (step + 1) / self._steps, 1 - step / self._steps)
        share *= _DUAL_RATE if self._unlabelled else 1
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = share * rate
        self._optimizer.step()

    def _keep_if_best(self) -> None:
        """Keep the weights if they validate best so far, or if validation has only one class."""
        loss = self._validation_loss() if self._validation.has_both_classes else 0.0
        if loss <= self._best_loss:
            self._best_loss, self._best = loss, self._weights()

    def _validation_loss(self) -> float:
        """Cross-entropy, with the two classes weighing the same."""
        chances = self._runner.chances(self._validation.files, self._config.check_windows)
        scores = chances.mean(dim=1)
        labels = torch.from_numpy(self._validation.labels)
        losses = binary_cross_entropy(scores, labels.float(), reduction="none")
        return float((losses[labels].mean() + losses[~labels].mean()) / 2)

    def _weights(self) -> dict[str, Tensor]:
        return {name: value.clone() for name, value in self._network.state_dict().items()}

    def _state(self) -> State:
        progress = {"done": torch.tensor(self._done), "best_loss": torch.tensor(self._best_loss)}
        state = {"progress": progress, "best": self._best}
        if self._done < self._rounds:
            state["weights"] = self._network.state_dict()
            state |= {str(key): each for key, each in self._optimizer.state_dict()["state"].items()}
        return state

    def _restore(self, state: State) -> None:
        progress = state.pop("progress")
        self._done, self._best_loss = int(progress["done"]), float(progress["best_loss"])
        self._best = state.pop("best")
        if self._done < self._rounds:
            self._network.load_state_dict(state.pop("weights"))
            moments = {int(key): each for key, each in state.items()}
            self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
