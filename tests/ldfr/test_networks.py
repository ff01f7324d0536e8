from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict, replace

from benchmarks.ldfr.plain import fit_plainly
from faultcast.models.scorers.ldfr.embedding import Networks, Scaler
from faultcast.models.scorers.ldfr.networks import fit_embedders, initial_layers
from faultcast.models.scorers.ldfr.presets import LOSSES, PRESETS
from faultcast.models.scorers.ldfr.triplets import Task, batches

SHORT = replace(PRESETS["paper"], schedule=((40, 1e-2), (20, 1e-3)))


def task(rows, seed, loss="hybrid"):
    metrics = np.random.default_rng(seed).lognormal(size=(rows, 5))
    return Task(metrics, metrics[:, 0] * metrics[:, 1] > 2, seed, LOSSES[loss])


def assert_same(first, second):
    for name, array in asdict(first).items():
        np.testing.assert_allclose(array, getattr(second, name), atol=1e-4)


@pytest.mark.parametrize("noise", [0, 1.5])
def test_batched_training_agrees_with_a_plain_loop_for_every_loss(noise):
    preset = replace(SHORT, input_noise=noise)
    tasks = [task(40 + 13 * seed, seed, loss) for seed, loss in enumerate(LOSSES)]
    for one, embedder in zip(tasks, fit_embedders(tasks, preset), strict=True):
        stream = batches([one], [embedder.scaler.apply(one.metrics)], preset, "cpu")
        assert_same(embedder.networks, fit_plainly(one, preset, stream))
        moved = embedder.networks.first_weight - initial_layers(one, preset)[0]
        assert np.abs(moved).max() > 0.1


def test_an_ensemble_does_not_depend_on_the_tasks_beside_it():
    preset = replace(SHORT, networks=3)
    [alone] = fit_embedders([task(50, 1)], preset)
    _, together, _ = fit_embedders([task(90, 0, "ce"), task(50, 1), task(30, 2, "wce")], preset)
    assert_same(alone.networks, together.networks)


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=1, max_size=3))
def test_triplets_cover_their_own_task_and_pair_the_classes(counts):
    labels = [np.repeat([True, False], count) for count in counts]
    tables = [
        np.column_stack([np.full(len(own), number), np.arange(len(own)), own])
        for number, own in enumerate(labels)
    ]
    tasks = [Task(table, own, 0) for table, own in zip(tables, labels, strict=True)]
    drawn = [
        (r.numpy().copy(), y.numpy()) for r, y in islice(batches(tasks, tables, SHORT, "cpu"), 20)
    ]
    rows, given_labels = (np.stack(part) for part in zip(*drawn, strict=True))
    np.testing.assert_array_equal(rows[..., 2], given_labels[:, :, 0])
    anchor, positive, negative = np.split(rows[..., 2], 3, axis=-1)
    assert (anchor == positive).all() and (anchor != negative).all()
    for number, table in enumerate(tables):
        np.testing.assert_array_equal(np.unique(rows[:, number].reshape(-1, 3), axis=0), table)


def test_scaling_keeps_signs_and_ignores_constant_columns():
    scaler = Scaler.fit(np.array([[1 - np.e, 0.1], [np.e - 1, 0.1]]))
    np.testing.assert_allclose(scaler.apply(np.array([[1 - np.e**2, 1e9]])), [[-2, 0]])


def test_an_embedding_has_unit_length_or_is_zero():
    identity, zero = np.eye(2)[None], np.zeros((1, 2, 1))
    embedding = Networks(identity, zero, identity, zero).embed(np.array([[3, 4], [-1, -1]]))
    np.testing.assert_allclose(embedding, [[0.6, 0.8], [0, 0]], atol=1e-6)
