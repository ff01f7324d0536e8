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
from faultcast.models.training import selection, votes
from faultcast.models.training.contest import Contest
from faultcast.models.training.labels import Labels
from faultcast.models.training.selection import auc

ROWS = 600


@pytest.fixture
def labels():
    defective = np.random.default_rng(0).random(ROWS) < 0.3
    return Labels(np.arange(ROWS), defective, np.ones(ROWS), np.zeros(ROWS))


def made_up_changes(random, changes, files):
    """Labels and each row's change. The files of one change share their label."""
    change = np.repeat(np.arange(changes), files)
    defective = (random.random(changes) < 0.3)[change]
    return Labels(np.arange(len(change)), defective, np.ones(len(change)), change * 0), change


@pytest.mark.parametrize(("changes", "files"), [(600, 1), (60, 10), (20, 30)])
def test_the_best_of_three_useless_challengers_seldom_wins(changes, files):
    random, wins = np.random.default_rng(1), 0
    for _ in range(200):
        labels, change = made_up_changes(random, changes, files)
        holder, *others = random.random((4, changes))[:, change] + 0.3 * labels.defective
        wins += any(Contest(labels, change, 3).ranks_better(other, holder) for other in others)
    assert wins <= 5


def test_a_clear_gain_wins_and_no_gain_does_not():
    random = np.random.default_rng(1)
    for _ in range(20):
        labels, change = made_up_changes(random, 300, 2)
        contest, noise = Contest(labels, change, 3), random.random(300)[change]
        assert contest.ranks_better(noise + 0.2 * labels.defective, noise)
        assert not contest.ranks_better(noise, noise)
        assert not contest.ranks_better(noise, noise + 0.2 * labels.defective)


@pytest.mark.parametrize("lucky_rows", [slice(0, 120), slice(480, 600)])
def test_a_gain_in_one_season_does_not_win(labels, lucky_rows):
    holder = np.random.default_rng(1).random(ROWS)
    challenger = holder.copy()
    challenger[lucky_rows] = labels.defective[lucky_rows]
    assert auc(labels, challenger) > auc(labels, holder) + 0.1
    assert not Contest(labels, labels.edits).ranks_better(challenger, holder)


def test_many_defective_files_of_a_few_changes_prove_nothing(labels):
    contest = Contest(labels, labels.edits // 150)
    assert not contest.ranks_better(labels.defective * 1.0, np.zeros(ROWS))


def test_chances_must_be_clearly_truer():
    random, lucky_wins = np.random.default_rng(1), 0
    for _ in range(100):
        labels, change = made_up_changes(random, 200, 3)
        contest, same = Contest(labels, change), np.ones(len(change))
        lucky_wins += contest.gives_truer_chances(0.35 * same, 0.25 * same)  # both are 0.05 off
        assert contest.gives_truer_chances(0.3 * same, 0.9 * same)
    assert lucky_wins <= 3


@pytest.mark.parametrize(
    ("shift", "slope", "expected"),
    [
        (0, 0, {"built-in"}),
        (2, 0, set(selection.PENALTIES)),
        (0, 3, {"adjusted", "strongly adjusted"}),
    ],
    ids=["nothing to learn", "another rate of defects", "a feature matters more"],
)
def test_training_keeps_a_ranker_only_if_there_was_something_to_learn(
    monkeypatch, shift, slope, expected
):
    random, base, count = np.random.default_rng(3), load_model(BUILTIN).ranker, 6000
    table = random.integers(1, 20, (count, len(FEATURES))).astype(np.float32)
    base = replace(base, bias=base.bias - base.log_odds(table).mean() - 2)
    feature = np.log(table[:, FEATURES.index("lines_deleted")])
    truth = base.log_odds(table) + shift + slope * (feature - feature.mean())
    labels = Labels(
        np.arange(count), random.random(count) < sigmoid(truth), np.ones(count), np.zeros(count)
    )
    monkeypatch.setattr(
        selection, "known_labels", lambda _, __, last: labels.where(labels.edits // 3 <= last)
    )
    assert selection.choose(base, dataset_of(table, files=3), labels).name in expected


def dataset_of(table, files):
    edits = SimpleNamespace(change=np.arange(len(table)) // files)
    return SimpleNamespace(
        features=table, blobs="b" * len(table), history=SimpleNamespace(edits=edits)
    )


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
    dataset, ranker = dataset_of(table, files=1), load_model(BUILTIN).ranker
    learned = votes.learn_votes(ranker, scorers, dataset, labels, None, None)
    assert learned.by_scorer["wise"].weight > 0.3
    assert learned.by_scorer["blind"].weight == 0
    voting = Ranker.from_arrays(learned.given_to(replace(ranker, bias=0)).to_arrays())
    with_votes, without = voting.risks(table, columns), voting.risks(table)
    assert Contest(labels, labels.edits).ranks_better(with_votes, without)
    assert with_votes.mean() == pytest.approx(without.mean(), abs=0.03)
