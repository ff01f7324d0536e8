"""LDFR's settings: the paper's, and the tuned default."""

from msgspec import Struct
from msgspec.structs import replace


class Loss(Struct, frozen=True):
    """`triplet_weight` x triplet loss + cross-entropy with defective rows x `defect_weight`."""

    triplet_weight: float
    defect_weight: float


HYBRID = Loss(triplet_weight=1, defect_weight=2)
LOSSES = {"hybrid": HYBRID, "ce": Loss(0, 1), "cet": Loss(1, 1), "wce": Loss(0, 2)}


class Preset(Struct, frozen=True):
    networks: int  # their embeddings are joined
    width: int  # of both hidden layers, and so of one network's embedding
    triplets: int  # per step
    schedule: tuple[tuple[int, float], ...]  # (steps, learning rate)
    margin: float
    input_noise: float  # in standard deviations, during training only
    trees: int  # in each forest
    criterion: str
    embedding_leaf: int  # the fewest rows in a leaf of the forest on the embedding
    metrics_leaf: int | None  # likewise for a second forest on the metrics, if there is one


PRESETS = {
    "paper": Preset(
        networks=1,
        width=10,
        triplets=16,
        schedule=((5_000, 1e-5), (15_000, 1e-6)),
        margin=0.2,
        input_noise=0,
        trees=10,
        criterion="gini",
        embedding_leaf=1,
        metrics_leaf=None,
    ),
    "default": Preset(
        networks=8,
        width=10,
        triplets=16,
        schedule=((200, 5e-3),),
        margin=0.2,
        input_noise=1.5,
        trees=50,
        criterion="entropy",
        embedding_leaf=8,
        metrics_leaf=2,
    ),
}
# For the rows of many repositories: larger leaves carry over better, and make a smaller file.
PRESETS["pooled"] = replace(
    PRESETS["default"],
    schedule=((1000, 5e-3),),
    input_noise=0.5,
    trees=30,
    embedding_leaf=40,
    metrics_leaf=20,
)
