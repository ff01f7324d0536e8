"""Song, Guo and Shepperd's data sets, and the paper's stratified halvings of them."""

import zlib
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from msgspec import Struct
from scipy.io import arff
from sklearn.model_selection import train_test_split

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ldfr.triplets import Task

FOLDER = "7_CK_NET_PROC"  # the only one that has `loc` on the same row as the other metrics
LOC = 6
FAMILIES = {
    "all": slice(0, 81),
    "ck": slice(0, 6),
    "process": slice(7, 18),
    "network": slice(18, 81),
}


class Dataset(Struct, frozen=True, eq=False):
    name: str
    metrics: np.ndarray
    labels: np.ndarray


class Split(Struct, frozen=True, eq=False):
    """What a method may see. The test labels are not here."""

    train: Task
    test: np.ndarray


class Trial(Struct, frozen=True, eq=False):
    """One halving of one family of one data set, with the answers."""

    dataset: str
    family: str
    repeat: int
    split: Split
    test_labels: np.ndarray
    test_loc: np.ndarray


def load(data: Path, only: str = "*") -> list[Dataset]:
    datasets = []
    for path in sorted((data / FOLDER).glob("*.arff")):
        name = path.stem.split("--")[0]
        if fnmatchcase(name, only):
            table, meta = arff.loadarff(path)
            *columns, label = meta.names()
            metrics = np.column_stack([table[column] for column in columns])
            datasets.append(Dataset(name, metrics, table[label] == b"YES"))
    if not datasets:
        raise FaultcastError(
            f"No data set in {data / FOLDER} matches {only!r}. DATA is the folder that holds "
            f"{FOLDER}, and --only takes names such as 'ant-*'."
        )
    return datasets


def trial(dataset: Dataset, family: str, repeat: int) -> Trial:
    """A stratified halving. Its rows depend on the data set and `repeat` alone."""
    metrics, labels = dataset.metrics[:, FAMILIES[family]], dataset.labels
    train, test = train_test_split(
        np.arange(len(labels)), test_size=0.5, stratify=labels, random_state=repeat
    )
    seed = zlib.crc32(f"{dataset.name} {repeat}".encode())
    split = Split(Task(metrics[train], labels[train], seed), metrics[test])
    return Trial(dataset.name, family, repeat, split, labels[test], dataset.metrics[test, LOC])
