"""What every scorer must do."""

import numpy as np
import pytest
from msgspec.structs import replace

from faultcast.mining.features.table import FEATURES
from faultcast.mining.versions.measuring import METRIC_COLUMNS
from faultcast.mining.versions.metrics.process import Revision
from faultcast.mining.versions.metrics.structure import measure_version
from faultcast.models.scorers.interface import ChangedFile, ChangeRows, Effort, TrainingData
from faultcast.models.scorers.registry import SCORERS, scorer_kind
from faultcast.models.storage.parts import StoredParts
from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile

EFFORT = Effort("compact", 0.02, "cpu")


def source(loops):
    body = "for (int i = 0; i < n; i++) { if (i > 2) add(i); }\n" * loops
    return SourceFile.of(language_of("A.java"), f"class A {{ void f() {{\n{body}}} }}\n".encode())


def changed(loops):
    features, snapshot = np.full(len(FEATURES), loops, np.float32), measure_version({})
    return ChangedFile(
        "A.java", source(loops), [2], features, [Revision(0, loops, 0)], snapshot, None
    )


@pytest.fixture(scope="module")
def data():
    loops = np.arange(60) % 20
    metrics, features = (
        np.outer(loops, np.ones(len(names))) for names in (METRIC_COLUMNS, FEATURES)
    )
    tokens, changes = (
        [source(it).tokens() for it in loops],
        ChangeRows(FEATURES, features, loops > 9),
    )
    return TrainingData(metrics, tokens, loops > 9, [], changes)


@pytest.fixture(scope="module", params=SCORERS)
def fitted(request, data, tmp_path_factory):
    kind, folder = scorer_kind(request.param), tmp_path_factory.mktemp(request.param)
    kind.fit(folder, data, EFFORT)
    return kind, folder


def test_it_gives_a_chance_for_each_named_output(fitted):
    kind, folder = fitted
    small, large = scores = kind.open(StoredParts(folder)).score([changed(1), changed(19)])
    assert scores.shape == (2, len(kind.outputs))
    assert ((scores >= 0) & (scores <= 1)).all()
    assert large.mean() > small.mean()


def test_scoring_one_change_leaves_no_trace_in_the_next(fitted):
    kind, folder = fitted
    scorer = kind.open(StoredParts(folder))
    first = scorer.score([changed(5)])
    scorer.score([changed(19), changed(6)])
    assert scorer.score([changed(5)]).tolist() == first.tolist()


@pytest.mark.parametrize("text", [b"", b"class { ((( \xff"])
def test_it_scores_a_file_that_does_not_parse(fitted, text):
    kind, folder = fitted
    file = replace(changed(1), source=SourceFile.of(language_of("A.java"), text), written=[])
    assert np.isfinite(kind.open(StoredParts(folder)).score([file])).all()


def test_the_same_data_gives_the_same_files_and_no_pickle(fitted, data, tmp_path):
    kind, folder = fitted
    kind.fit(tmp_path, data, EFFORT)
    first, again = ({f.name: f.read_bytes() for f in each.iterdir()} for each in (folder, tmp_path))
    assert first == again
    assert {name.rpartition(".")[2] for name in first} <= {"json", "npz", "onnx"}


def test_outputs_have_names_of_their_own():
    names = [*SCORERS, *(output for name in SCORERS for output in scorer_kind(name).outputs)]
    assert len(set(names)) == len(names)
