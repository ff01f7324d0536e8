from collections.abc import Sequence

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ada4dp.config import DEFAULT_ENCODER, plan
from faultcast.models.scorers.ada4dp.encoders import make_encoder
from faultcast.models.scorers.ada4dp.runner import DeviceRunner
from faultcast.models.scorers.ada4dp.scoring import Ada4DPScorer
from faultcast.models.scorers.ada4dp.stages import Stage, pseudo_label
from faultcast.models.scorers.ada4dp.training import prepare, train
from faultcast.models.scorers.devices import resolve_device


def scores(data, config, checkpoints=None):
    return train(*data, config, "cpu", checkpoints).predict(data[0]).tolist()


@pytest.fixture(scope="module")
def reference(data, tiny):
    return scores(data, tiny)


@pytest.fixture
def steps(monkeypatch):
    """Counts training steps, and interrupts the one numbered `stop`."""
    original = DeviceRunner.compute_gradients
    counter = {"taken": 0, "stop": None}

    def counted(*arguments):
        counter["taken"] += 1
        if counter["taken"] == counter["stop"]:
            raise KeyboardInterrupt
        original(*arguments)

    monkeypatch.setattr(DeviceRunner, "compute_gradients", counted)
    return counter


def test_both_classifiers_learn_from_the_words(trained, make_file):
    files = [trained.cutter.cut(make_file(500 + row, 20, row % 2)) for row in range(10)]
    chances = trained.runner.chances(files, 8)
    assert (chances > 0.5).tolist() == [[False, False], [True, True]] * 5


def test_the_seed_decides_the_model(data, tiny, reference):
    torch.manual_seed(99)
    assert scores(data, tiny) == reference
    assert scores(data, replace(tiny, seed=1)) != reference


@pytest.mark.parametrize(
    "switch", [{"adversary": "none"}, {"self_attention": False}, {"dual": False}]
)
def test_each_ablation_gives_another_model(data, tiny, reference, switch):
    assert scores(data, replace(tiny, **switch)) != reference


@pytest.mark.parametrize(("stop", "left"), [(4, 4), (6, 1)])
def test_an_interrupted_run_resumes_to_the_same_model(
    data, tiny, reference, tmp_path, steps, stop, left
):
    steps["stop"] = stop
    with pytest.raises(KeyboardInterrupt):
        scores(data, tiny, tmp_path)
    assert scores(data, tiny, tmp_path) == reference
    assert steps["taken"] == stop + left


@pytest.mark.parametrize("change", ["labels", "words", "settings", "damage"])
def test_a_checkpoint_that_does_not_match_is_ignored(
    data, tiny, reference, tmp_path, steps, change
):
    files, labels, *rest = data
    files = files[::-1] if change == "words" else files
    labels = ~labels if change == "labels" else labels
    config = replace(tiny, head_rate=0.1) if change == "settings" else tiny
    scores((files, labels, *rest), config, tmp_path)
    if change == "damage":
        for path in tmp_path.glob("*.safetensors"):
            path.write_bytes(path.read_bytes()[:-10])
    assert scores(data, tiny, tmp_path) == reference
    assert steps["taken"] == 12


def test_the_best_round_is_kept(data, tiny):
    files, labels, validation, _ = data
    config = replace(tiny, steps=12, rounds=3, dual=False)
    model, training, held_out = prepare(files, labels ^ validation, validation, config, "cpu")
    stage = Stage(model.runner, training, held_out)
    measure, losses = stage._validation_loss, []
    stage._validation_loss = lambda: losses.append(measure()) or losses[-1]
    stage.run()
    assert measure() == min(losses) < losses[-1]


def test_pseudo_labels_need_confidence_and_agreement():
    chances = torch.tensor([[0.9, 0.8], [0.9, 0.6], [0.9, 0.1], [0.2, 0.1], [0.5, 0.5]])
    guessed = pseudo_label("abcde", chances, 0.7)
    assert (guessed.files, guessed.labels.tolist()) == (["a", "d"], [True, False])


def test_only_the_planned_files_are_read(make_file):
    class Lazy(Sequence):
        def __init__(self):
            self.read = []

        def __len__(self):
            return 100_000

        def __getitem__(self, row):
            self.read.append(row)
            return make_file(row, 5)

    files, recent, rows = Lazy(), Lazy(), np.arange(100_000)
    config = replace(plan("compact", 0.01, "cpu"), steps=1, dual_steps=1)
    train(files, rows % 5000 == 0, rows >= 80_000, recent, config, "cpu", None)
    assert (
        len(files.read) == len(set(files.read)) == config.training_files + config.validation_files
    )
    assert sum(row % 5000 == 0 and row < 80_000 for row in files.read) == 16  # every defective one
    assert len(recent.read) == config.unlabelled_files


@pytest.mark.parametrize(
    ("labels", "validation"),
    [([1], [0]), ([1], [1]), ([0, 0], [0, 1]), ([0, 1], [0, 1]), ([0, 1, 0], [0, 0, 1])],
)
def test_very_few_rows_still_give_a_model(make_file, tiny, labels, validation):
    files = [make_file(row, 5 * row) for row in range(len(labels))]
    found = scores((files, np.array(labels), np.array(validation), files), tiny)
    assert len(found) == len(files) and all(0 < score < 1 for score in found)


def test_no_rows_get_one_message(tiny):
    with pytest.raises(FaultcastError, match="no labelled file"):
        train([], np.array([]), np.array([]), [], tiny, "cpu", None)


def test_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert resolve_device(None) == resolve_device("cpu") == "cpu"
    with pytest.raises(FaultcastError, match="finds no GPU"):
        resolve_device("cuda")


def test_the_budget_sets_the_work():
    short, long = plan("compact", 1, "cpu"), plan("compact", 3, "cpu")
    assert (long.steps, long.training_files) == (3 * short.steps, 3 * short.training_files)
    assert plan("full", 1, "cuda").encoder == DEFAULT_ENCODER


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf")])
def test_an_impossible_budget_is_refused(budget):
    with pytest.raises(FaultcastError, match="above 0"):
        plan("compact", budget, "cpu")


def test_the_full_profile_loads_an_encoder_from_a_folder(data, tiny, tmp_path):
    from transformers import PreTrainedTokenizerFast

    encoder, tokenizer = make_encoder(tiny.encoder, data[0])
    encoder.save_pretrained(tmp_path / "t5")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path / "t5")
    config = replace(plan("full", 0.1, "cpu", str(tmp_path / "t5")), gru_width=8, window=16)
    untrained = prepare(*data[:3], config, "cpu")[0].runner.network.encoder
    assert torch.equal(untrained.embed_tokens.weight, encoder.shared.weight)
    model = train(*data, config, "cpu", None)
    model.export(tmp_path / "model")
    score = Ada4DPScorer(tmp_path / "model").score(data[0][0], [1], 1000).file
    assert score == pytest.approx(model.predict(data[0][:1])[0], abs=1e-5)


@pytest.mark.parametrize("config", [None, '{"model_type": "bert"}'])
def test_a_folder_with_no_t5_gets_one_message(tmp_path, config):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(FaultcastError, match="Name a T5 model"):
        make_encoder(str(tmp_path), [])
