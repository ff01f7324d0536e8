import numpy as np
import pytest
from msgspec.structs import replace

from faultcast.models.scorers.ada4dp.config import Ada4DPConfig, EncoderShape
from faultcast.models.scorers.ada4dp.training import train
from faultcast.syntax.languages.source import Tokens

HARMLESS = ["if", "return", "for", *(f".get{letter}" for letter in "ABCDEFGH")]


def make_file(seed, length, defective=False):
    """A made-up file with a word on each line. A defective one calls `unlock` again and again."""
    words = np.random.default_rng(seed).choice(HARMLESS, length).tolist()
    if defective:
        words[::4] = [".unlock"] * len(words[::4])
    return Tokens(tuple(words), tuple(range(1, length + 1)))


@pytest.fixture(scope="session", name="make_file")
def make_file_fixture():
    return make_file


@pytest.fixture(scope="session")
def data():
    """Files, labels, validation mask and unlabelled files. Size says nothing about the label."""
    labels = np.arange(48) % 2 == 1
    files = [make_file(row, 10 + row // 2, label) for row, label in enumerate(labels)]
    unlabelled = [make_file(100 + row, 20, row % 2) for row in range(8)]
    return files, labels, np.arange(48) % 8 < 2, unlabelled


@pytest.fixture(scope="session")
def tiny():
    return Ada4DPConfig(
        encoder=EncoderShape(1, 16, 2, 16, 100),
        gru_width=8,
        window=16,
        steps=4,
        dual_steps=2,
        rounds=2,
        batch_files=8,
        head_rate=0.02,
    )


@pytest.fixture(scope="session")
def trained(data, tiny):
    return train(*data, replace(tiny, steps=24), "cpu", None)


@pytest.fixture(scope="session")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ada4dp")
    trained.export(folder)
    return folder
