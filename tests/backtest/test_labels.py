import pytest

from faultcast.bot.commands.backtest import backtest_repository
from faultcast.bot.workspace.opening import Source
from faultcast.mining.dataset.building import MiningOptions, build_dataset
from faultcast.mining.git.repository import open_repository
from faultcast.mining.scope.production import Scope
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.backtest import labels
from faultcast.models.backtest.baselines import experience
from faultcast.models.backtest.labels import Outcome, read_truth
from faultcast.models.training.options import TrainOptions


def java(name, *lines):
    return {f"{name}.java": f"class {name} {{\n" + "".join(f"  {it}\n" for it in lines) + "}\n"}


def truth_of(repo):
    with open_repository(repo.path) as repository:
        history = build_dataset(repository, repository.default_branch(), MiningOptions())
        return read_truth(repository, history, Scope(), cut=0)


@pytest.fixture
def commits(repo):
    repo.commit("Start", java("A", "int a = 0;") | java("B", "int b = 0;"))
    return [
        repo.commit("Add one", java("A", "int a = 0;", "int one = 1 / a;")),
        repo.commit("Add two", java("B", "int b = 0;", "int two = 2;"), author="other"),
        repo.commit("Fix a crash in one", java("A", "int a = 0;", "int one = 1;"), days=300),
        repo.commit("Add a prefix", java("B", "int b = 0;", "int pre = 3;"), days=400),
        repo.commit("Add four", java("A", "int a = 0;", "int one = 1;", "int f = 4;"), days=29),
    ]


def test_rows_are_judged_at_two_years(repo, commits, monkeypatch):
    monkeypatch.setattr(labels, "MIN_DEFECTIVE_CHANGES", 1)
    truth = truth_of(repo)
    assert truth.outcomes == {
        (commits[0], "A.java"): Outcome(True, True, True, commits[2]),  # 730 days old
        (commits[1], "B.java"): Outcome(False, False, True),  # "prefix" holds the keyword
        (commits[2], "A.java"): Outcome(),
        (commits[3], "B.java"): Outcome(),
        (commits[4], "A.java"): Outcome(),
    }
    assert truth.quality.model_dump() == {
        "changes": 6,
        "fixes": 1,
        "fixes_by_source": {"message": 1},
        "traced_fixes": 1,
        "median_days_to_fix": 301,
        "min_age_days": 730,
        "is_young": False,
    }


def test_with_few_old_defects_rows_are_judged_at_the_median_wait(repo, commits):
    truth = truth_of(repo)
    assert (truth.quality.is_young, truth.quality.min_age_days) == (True, 301)
    assert [it.judged for it in truth.outcomes.values()] == [True, True, True, False, False]


def test_an_import_of_code_is_never_judged(repo):
    repo.commit("Start", java("A"))
    repo.commit("Import", {f"F{n}.java": f"class F{n} {{}}\n" for n in range(50)})
    repo.commit("Later", java("A", "int a;"), days=1000)
    assert [it.judged for it in truth_of(repo).outcomes.values()] == [False] * 50 + [True]


def test_experience_counts_only_the_authors_earlier_changes(repo, commits):
    dataset = truth_of(repo).dataset
    made_in = [dataset.history.commits[change] for change in dataset.history.edits.change]
    found = experience(dataset.changes, list(zip(made_in, dataset.paths, strict=True))).tolist()
    assert found == [[0, 0], [0, 0], [1, 1], [0, 0], [2, 2], [3, 1], [4, 3]]


def test_a_cut_that_no_change_follows_is_refused_before_anything_is_written(repo, tmp_path):
    first = repo.commit("Start", java("A"))

    def refusal(cut):
        with pytest.raises(FaultcastError) as caught:
            backtest_repository(Source(repo.path, cut), tmp_path / "out", TrainOptions())
        return str(caught.value)

    assert "nothing to score" in refusal(None)
    repo.git("switch", "-c", "release")
    repo.commit("Release")
    repo.git("switch", "main")
    repo.commit("More")
    repo.commit("Yet more")
    assert "nothing to score" in refusal("main")
    assert refusal("release").endswith(f"such as --cut {first[:10]}.")
    assert not (tmp_path / "out").exists()
