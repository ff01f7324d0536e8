"""The benchmark's methods, in groups that share their fitting."""

from collections.abc import Callable, Mapping

import numpy as np
from msgspec import Struct
from sklearn.ensemble import RandomForestClassifier

from benchmarks.ldfr import variants
from benchmarks.ldfr.data import Split
from benchmarks.ldfr.variants import Flags
from faultcast.models.scorers.ldfr.embedding import Embedder


class Group(Struct, frozen=True):
    marker: str  # one of its methods, by which a resumed run knows what is done
    flag: Callable[[Split, Mapping[str, Embedder]], Flags]
    preset: str = "default"
    losses: tuple[str, ...] = ()  # `flag` is given an embedder for each


def baselines(split: Split, _: Mapping[str, Embedder]) -> Flags:
    def forest(trees: int) -> np.ndarray:
        classifier = RandomForestClassifier(trees, random_state=split.train.seed)
        classifier.fit(split.train.metrics, split.train.labels)
        return np.asarray(classifier.predict_proba(split.test)[:, 1])

    return {
        "none": forest(10) > 0.5,
        "everything": np.ones(len(split.test), dtype=bool),
        "forest-base-rate": forest(100) > split.train.labels.mean(),
    }


# These two import late, so that the other groups run without imbalanced-learn.
def rebalancing(split: Split, _: Mapping[str, Embedder]) -> Flags:
    from benchmarks.ldfr import rivals

    return rivals.rebalancing(split)


def boosting(split: Split, _: Mapping[str, Embedder]) -> Flags:
    from benchmarks.ldfr import rivals

    return rivals.boosting(split)


GROUPS = {
    "baselines": Group("none", baselines),
    "default": Group("ldfr", variants.default, losses=("hybrid",)),
    "paper": Group("paper", variants.paper, "paper", ("hybrid", "ce", "cet", "wce")),
    "losses": Group("embedding-trees-ce", variants.losses, losses=("ce", "cet", "wce")),
    "rebalancing": Group("rus", rebalancing),
    "boosting": Group("adaboost", boosting),
}
