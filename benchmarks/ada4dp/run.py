"""Train on each pair and store the scores: python -m benchmarks.ada4dp.run WORDS --out DIR

One job is one training release, variant and seed. Its first stage serves all of that release's
targets. A finished job is not run again. No target's labels are read here.
"""

import argparse
import copy
from pathlib import Path

import numpy as np
import torch
from joblib import Parallel, delayed
from msgspec.structs import replace
from tqdm import tqdm

from benchmarks.ada4dp.pairs import SUITES
from benchmarks.ada4dp.releases import read_release
from faultcast.models.scorers.ada4dp.config import FULL, Ada4DPConfig, EncoderShape
from faultcast.models.scorers.ada4dp.stages import Stage
from faultcast.models.scorers.ada4dp.training import prepare
from faultcast.models.scorers.devices import resolve_device

BASE_SHAPE = EncoderShape(layers=12, width=768, heads=12, feed_forward=3072, vocabulary=8000)
PROFILES = {
    "compact": Ada4DPConfig(),
    "full": FULL,
    # The 12-layer size with no download, on a short schedule.
    "full-random": replace(
        FULL,
        encoder=BASE_SHAPE,
        embedding_rate=0.3,
        encoder_rate=2e-5,
        steps=32,
        dual_steps=4,
        rounds=4,
        check_windows=4,
    ),
}
VARIANTS = {
    "ada4dp": {},
    "no-adversary": {"adversary": "none"},
    "no-attention": {"self_attention": False},
    "no-dual": {"dual": False},
    "pgd": {"adversary": "pgd"},
    "fgsm": {"adversary": "fgsm"},
    "freelb": {"adversary": "freelb"},
    # The compact settings that did best on the cross-project development pairs.
    "cross-settings": {
        "encoder": replace(Ada4DPConfig().encoder, vocabulary=2000),
        "perturbation": 0.1,
        "max_epochs": 3,
        "windows_per_file": 16,
    },
}
ONLY_FOR = {"pgd": "within", "fgsm": "within", "freelb": "within", "cross-settings": "cross"}
VALIDATION_SHARE = 0.2


def validation_part(labels: np.ndarray, seed: int) -> np.ndarray:
    """A random share of each class."""
    rng = np.random.default_rng(seed)
    mask = np.zeros(len(labels), bool)
    for rows in (np.flatnonzero(labels), np.flatnonzero(~labels)):
        mask[rng.permutation(rows)[: round(VALIDATION_SHARE * len(rows))]] = True
    return mask


def run_job(
    words: Path, source: str, targets: list[str], config: Ada4DPConfig, device: str, out: Path
) -> None:
    torch.set_num_threads(1)
    release = read_release(words, source)
    validation = validation_part(release.labels, config.seed)
    model, training, held_out = prepare(release.files, release.labels, validation, config, device)
    Stage(model.runner, training, held_out).run()
    first_stage = copy.deepcopy(model.runner.network.state_dict())
    scores = {
        "validation labels": release.labels[validation],
        "validation": model.predict([release.files[row] for row in np.flatnonzero(validation)]),
    }
    for target in targets:
        files = read_release(words, target).files
        model.runner.network.load_state_dict(first_stage)
        scores[f"{target} alone"] = scores[target] = model.predict(files)
        if config.dual:
            Stage(model.runner, training, held_out, list(map(model.cutter.cut, files))).run()
            scores[target] = model.predict(files)
    np.savez_compressed(out.with_suffix(".partial.npz"), **scores)
    out.with_suffix(".partial.npz").replace(out)


def job_path(folder: Path, variant: str, source: str, seed: int) -> Path:
    return folder / f"{variant}_{source}_{seed}.npz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, help="the folder that `prepare` wrote")
    parser.add_argument("--out", type=Path, required=True, help="one folder for each profile")
    parser.add_argument("--profile", choices=PROFILES, default="compact")
    parser.add_argument("--suite", choices=SUITES, default="paper")
    parser.add_argument("--variants", choices=VARIANTS, nargs="+", default=list(VARIANTS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--device", choices=["cpu", "cuda"])
    parser.add_argument("--jobs", type=int, default=1, help="processes, which share one GPU")
    args = parser.parse_args()
    device = resolve_device(args.device)
    args.out.mkdir(parents=True, exist_ok=True)
    jobs = []
    for variant in args.variants:
        if variant == "cross-settings" and args.profile != "compact":
            continue
        pairs = [p for p in SUITES[args.suite] if p.kind == ONLY_FOR.get(variant, p.kind)]
        for seed in range(args.seeds):
            config = replace(PROFILES[args.profile], seed=seed, **VARIANTS[variant])
            for source in sorted({pair.source for pair in pairs}):
                targets = [pair.target for pair in pairs if pair.source == source]
                if not (out := job_path(args.out, variant, source, seed)).exists():
                    jobs.append(delayed(run_job)(args.words, source, targets, config, device, out))
    results = Parallel(args.jobs, batch_size=1, return_as="generator_unordered")(jobs)
    list(tqdm(results, total=len(jobs), disable=None))


if __name__ == "__main__":
    main()
