import pytest
import torch
from msgspec.structs import replace

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ada4dp import batches
from faultcast.models.scorers.ada4dp.adversaries import ADVERSARIES
from faultcast.models.scorers.ada4dp.network import for_each_classifier
from faultcast.models.scorers.ada4dp.training import prepare


@pytest.mark.parametrize(
    ("name", "points", "weights"),
    [
        ("none", [(0, 0)], [1]),
        ("fgm", [(0, 0), (6, -8)], [0.5, 0.5]),
        ("fgsm", [(0, 0), (50**0.5, -(50**0.5))], [0.5, 0.5]),
        ("pgd", [(0, 0), (3, -4), (6, -8), (6, -8)], [0.5, 0, 0, 0.5]),
        ("freelb", [(0, 0), (3, -4), (6, -8)], [1 / 3] * 3),
    ],
)
def test_each_method_climbs_a_plane_within_its_radius(name, points, weights):
    calls = []

    def learn(perturbation, weight):
        calls.append([*perturbation.expand(1, 1, 2).flatten().tolist(), weight])
        return torch.tensor([[[0.3, -0.4]]])

    ADVERSARIES[name](learn, torch.tensor([[[10.0]]]))
    assert calls == [pytest.approx([*p, w]) for p, w in zip(points, weights, strict=True)]


def gradients(data, config, fitting_windows=None):
    model, training, _ = prepare(*data[:3], config, "cpu")
    network = model.runner.network
    read = network.read

    def limited(embeddings, present):
        if len(embeddings) > fitting_windows:
            raise torch.OutOfMemoryError
        return read(embeddings, present)

    if fitting_windows:
        network.read = limited
    model.runner.compute_gradients(
        [batches.even_excerpt(file, 4) for file in training.files[:10]],
        for_each_classifier(torch.tensor(training.labels[:10]).float(), 2),
    )
    return torch.cat([each.grad.flatten() for each in network.parameters()])


@pytest.mark.parametrize("adversary", ["fgm", "pgd"])
def test_smaller_batches_after_out_of_memory_give_the_same_gradients(data, tiny, adversary):
    config = replace(tiny, adversary=adversary)
    torch.testing.assert_close(gradients(data, config, 3), gradients(data, config))


def test_a_file_that_never_fits_gets_one_message(data, tiny):
    with pytest.raises(FaultcastError, match="too little free memory"):
        gradients(data, replace(tiny, window=8), 1)


def test_grouping_by_length_changes_no_gradient(data, tiny, monkeypatch):
    together = gradients(data, replace(tiny, window=32))
    monkeypatch.setattr(batches, "_TOKENS_PER_GROUP", 64)
    torch.testing.assert_close(gradients(data, replace(tiny, window=32)), together)
