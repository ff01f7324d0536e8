import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scorers.ada4dp.scoring import (
    NETWORK_FILE,
    SETTINGS_FILE,
    TOKENIZER_FILE,
    Ada4DPScorer,
)
from faultcast.models.scorers.ada4dp.windows import PADDING, Windows
from faultcast.syntax.languages.source import Tokens

ALL = 10**6


@pytest.fixture(scope="module")
def scorer(exported):
    return Ada4DPScorer(exported)


@pytest.fixture(scope="module")
def long_file(make_file):
    """Harmless, but for lines 201 to 224."""
    words = make_file(1, 200).words + make_file(2, 24, True).words + make_file(3, 200).words
    return Tokens(words, tuple(range(1, 425)))


def test_the_export_gives_the_trained_models_scores(trained, scorer, data, long_file):
    files = [*data[0], long_file, Tokens((), ()), Tokens((".größe", "var " + "x" * 999), (1, 1))]
    scores = [scorer.score(file, [], ALL).file for file in files]
    assert scores == pytest.approx(trained.predict(files).tolist(), abs=1e-5)


def test_changed_looks_at_the_changed_lines_alone(scorer, long_file):
    risky, harmless = (scorer.score(long_file, [line], ALL) for line in (212, 50))
    assert risky.changed > 0.5 > harmless.changed
    assert risky.file == pytest.approx(harmless.file)
    assert scorer.score(long_file, [], ALL).changed == 0
    whole = scorer.score(long_file, range(1, 425), ALL)
    assert whole.changed == pytest.approx(whole.file)


def test_a_small_budget_cuts_only_unchanged_windows(scorer, long_file):
    cut, whole = (scorer.score(long_file, [30, 212], budget) for budget in (50, ALL))
    assert cut.tokens_read == 48
    assert cut.changed == whole.changed


@pytest.mark.parametrize(("budget", "read"), [(0, 16), (32, 32)])
def test_the_budget_holds_when_everything_changed(scorer, long_file, budget, read):
    assert scorer.score(long_file, range(1, 425), budget).tokens_read == read


@given(st.integers(0, 200), st.integers(0, 200))
def test_what_was_scored_before_changes_no_bit(exported, scorer, make_file, before, length):
    scorer.score(make_file(length, before), [], ALL)
    file = make_file(length, length)
    assert scorer.score(file, [5], ALL) == Ada4DPScorer(exported).score(file, [5], ALL)


@given(st.integers(1, 300))
def test_windows_hold_every_word_once(trained, make_file, length):
    file = make_file(length, length)
    windows = trained.cutter.cut(file)
    ids = [it for word in file.words for it in trained.cutter.tokenizer.encode(f" {word}")]
    assert windows.ids[windows.ids != PADDING].tolist() == ids
    assert windows.words.sum() == length


def test_most_windows_survive_an_insertion_at_the_top(trained, long_file):
    edited = Tokens(("if", *long_file.words), (1, *long_file.lines))
    before, after = (
        {row.tobytes() for row in trained.cutter.cut(f).ids} for f in (long_file, edited)
    )
    assert len(after - before) <= 2


@pytest.mark.parametrize(
    ("lines", "held"),
    [([], []), ([1], [0]), ([9], [0, 1]), ([17], [1]), ([20], [2]), ([5, 999], [0, 2])],
)
def test_each_line_belongs_to_a_window(lines, held):
    windows = Windows(np.zeros((3, 4)), np.ones(3), np.array([5, 9, 20]), np.array([9, 14, 30]))
    assert np.flatnonzero(windows.holding(lines)).tolist() == held


@pytest.mark.parametrize("name", [NETWORK_FILE, SETTINGS_FILE, TOKENIZER_FILE])
def test_a_truncated_model_gets_one_message(exported, tmp_path, name):
    folder = shutil.copytree(exported, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    with pytest.raises(FaultcastError, match="Train it again"):
        Ada4DPScorer(folder)


def test_scoring_and_planning_import_no_training_library():
    code = (
        "import sys, faultcast.models.scorers.ada4dp.scorer;"
        "print({'torch', 'transformers', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
