"""The product's training loop against a plain fp32 one: python -m benchmarks.ada4dp.speed WORDS

Both take the same number of FGM steps, on the same network and batches of the same size.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from benchmarks.ada4dp.releases import read_release
from benchmarks.ada4dp.run import PROFILES
from faultcast.models.scorers.ada4dp.adversaries import length
from faultcast.models.scorers.ada4dp.batches import random_excerpt
from faultcast.models.scorers.ada4dp.network import for_each_classifier
from faultcast.models.scorers.ada4dp.runner import DeviceRunner
from faultcast.models.scorers.ada4dp.stages import Examples, Stage
from faultcast.models.scorers.ada4dp.training import prepare
from faultcast.models.scorers.ada4dp.windows import PADDING
from faultcast.models.scorers.devices import resolve_device


def plain_loop(runner: DeviceRunner, examples: Examples, device: str) -> None:
    """32-bit, torch's default Adam, and every window at its full width."""
    network, config = runner.network, runner.config
    optimizer = torch.optim.Adam(network.parameters(), config.encoder_rate)
    for step in range(config.steps):
        rng = np.random.default_rng([config.seed, False, step])
        rows = examples.balanced_draw(config.batch_files, rng)
        files = [random_excerpt(examples.files[r], config.windows_per_file, 0, rng) for r in rows]
        ids = torch.from_numpy(np.concatenate([file.ids for file in files])).to(device)
        weights = [torch.from_numpy(file.log_words).float() for file in files]
        log_words = pad_sequence(weights, batch_first=True, padding_value=-np.inf).to(device)
        targets = for_each_classifier(torch.from_numpy(examples.labels[rows]).float(), 2).to(device)
        optimizer.zero_grad()
        perturbation = torch.zeros((), device=device)
        for _ in ("clean", "perturbed"):
            embeddings = network.embed(ids) + perturbation
            embeddings.retain_grad()
            evidence = network.read(embeddings, ids != PADDING).split([len(f.ids) for f in files])
            logits = network.pool(pad_sequence(list(evidence), batch_first=True), log_words)
            (binary_cross_entropy_with_logits(logits, targets) / 2).backward()
            radius = config.perturbation * length(embeddings.detach())
            perturbation = radius * embeddings.grad / length(embeddings.grad).clamp(min=1e-20)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()


def seconds(work: Callable[[], None], device: str) -> float:
    start = time.perf_counter()
    work()
    if device == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="the folder that `prepare` wrote")
    parser.add_argument("--profile", choices=PROFILES, default="full-random")
    parser.add_argument("--device", choices=["cpu", "cuda"])
    parser.add_argument("--steps", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--operators", action="store_true", help="print torch's profile too")
    args = parser.parse_args()
    device = resolve_device(args.device)
    release = read_release(args.words, "xalan-2.4")
    config = replace(PROFILES[args.profile], steps=args.steps, rounds=1)
    nothing = np.zeros(len(release.files), bool)
    model, training, held_out = prepare(release.files, release.labels, nothing, config, device)
    loops = {
        "plain fp32": lambda: plain_loop(model.runner, training, device),
        "product": lambda: Stage(model.runner, training, held_out).run(),
    }
    # The loops take turns, and the first turn is a warm-up.
    turns = [[seconds(loop, device) for loop in loops.values()] for _ in range(args.repeats + 1)]
    rates = args.steps * config.batch_files / np.array(turns[1:])
    for name, each in zip(loops, rates.T, strict=True):
        print(f"{name}: {np.median(each):.0f} files/s ({each.min():.0f} to {each.max():.0f})")
    print(f"ratio: {np.median(rates[:, 1] / rates[:, 0]):.2f}")
    if args.operators:
        with torch.profiler.profile() as profile:
            seconds(loops["product"], device)
        order = "self_device_time_total" if device == "cuda" else "self_cpu_time_total"
        print(profile.key_averages().table(sort_by=order, row_limit=25))


if __name__ == "__main__":
    main()
