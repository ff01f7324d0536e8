"""A trained part must win on later changes before it is used."""

from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from faultcast.mining.features.table import FEATURES
from faultcast.mining.support.numbers import sigmoid
from faultcast.models.ranker.model import Ranker
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.training import votes
from faultcast.models.training.labels import Labels
from faultcast.models.training.selection import ranks_better

ROWS = 600


@pytest.fixture
def labels():
    defective = np.random.default_rng(0).random(ROWS) < 0.3
    return Labels(np.arange(ROWS), defective, np.ones(ROWS), np.zeros(ROWS))


def test_luck_seldom_wins_and_a_real_gain_does(labels):
    random = np.random.default_rng(1)
    lucky = [ranks_better(labels, *random.random((2, ROWS))) for _ in range(100)]
    assert sum(lucky) < 15
    noise = random.random(ROWS)
    assert ranks_better(labels, noise + 0.2 * labels.defective, noise)
    assert not ranks_better(labels, noise, noise)


def test_only_a_scorer_that_knows_something_moves_the_risk(labels, monkeypatch):
    random = np.random.default_rng(2)
    columns = {
        "wise_file": sigmoid(random.normal(-2, 1, ROWS) + labels.defective),
        "blind_file": sigmoid(random.normal(-2, 1, ROWS)),
    }
    scorers = SimpleNamespace(
        outputs={"wise": ("wise_file",), "blind": ("blind_file",)},
        score=lambda rows: {name: column[rows] for name, column in columns.items()},
    )
    monkeypatch.setattr(votes, "_changed_file", lambda _, edit, *__: edit)
    table = random.integers(1, 3, (ROWS, len(FEATURES))).astype(np.float32)
    dataset, ranker = SimpleNamespace(features=table, blobs="b" * ROWS), load_model(BUILTIN).ranker
    learned = votes.learn_votes(ranker, scorers, dataset, labels, None, None)
    assert learned.by_scorer["wise"].weight > 0.3
    assert learned.by_scorer["blind"].weight == 0
    voting = Ranker.from_arrays(learned.given_to(replace(ranker, bias=0)).to_arrays())
    with_votes, without = voting.risks(table, columns), voting.risks(table)
    assert ranks_better(labels, with_votes, without)
    assert with_votes.mean() == pytest.approx(without.mean(), abs=0.03)
