import pytest

from faultcast.mining.dataset.building import MiningOptions, build_dataset
from faultcast.mining.features.table import FEATURES
from faultcast.mining.git.repository import open_repository
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.measuring import METRIC_COLUMNS, measure_versions
from faultcast.mining.versions.parsing import FactStore

A, B = "src/main/java/p/A.java", "src/main/java/p/B.java"


def java(name, *body):
    return f"package p;\nclass {name} {{\n" + "".join(f"    {line}\n" for line in body) + "}\n"


def mine(repo):
    with open_repository(repo.path) as repository:
        dataset = build_dataset(repository, repository.resolve("HEAD"), MiningOptions())
        versions = [Version(str(change), change) for change in range(len(dataset.changes))]
        return dataset, measure_versions(FactStore(repository, MiningOptions()), dataset, versions)


def last_row(repo, path):
    dataset, _ = mine(repo)
    edit_id = max(edit_id for edit_id, own in enumerate(dataset.paths) if own == path)
    return dict(zip(FEATURES, dataset.features[edit_id].tolist(), strict=True))


def picked(row, expected):
    return {name: row[name] for name in expected}


def test_new_code_is_counted_without_comments_or_the_inside_of_strings(repo):
    repo.commit("Start", {A: java("A"), B: java("B")})
    body = (
        "// if (this) is a comment",
        "synchronized int f(int[] a) {",
        '    if (a == null || a.length < 2) throw new Error("if (x) && y");',
        "    return a[0] + 1;",
        "}",
    )
    test = "src/test/java/p/ATest.java"
    repo.commit("Add f", {A: java("A", *body), B: java("B", "int b;"), test: java("ATest")})
    expected = {
        **{"lines_added": 5, "code_added": 4, "other_added": 1, "hunks": 1, "insertions": 1},
        **{"branches": 2, "net_branches": 2, "comparisons": 2, "nulls": 1, "throws": 1},
        **{"concurrency": 1, "strings": 1, "numbers": 3, "calls": 2, "nesting": 1},
        **{"change_files": 2, "change_code_added": 5, "test_files": 1, "own_test_changed": 1},
        **{"code_share": 0.8, "larger_files": 0, "relative_code_added": 1},
    }
    assert picked(last_row(repo, A), expected) == pytest.approx(expected)
    assert picked(last_row(repo, B), ["larger_files", "own_test_changed"]) == {
        "larger_files": 1,
        "own_test_changed": 0,
    }


@pytest.fixture
def fixed_once(repo):
    repo.commit("Start", {A: java("A"), B: java("B")})
    repo.commit("Add a size", {A: java("A", "int size = -1;")}, author="one", days=10)
    repo.commit("Fix the wrong size", {A: java("A", "int size = 0;")}, author="two", days=20)
    repo.commit("Grow", {A: java("A", "int size = 16;", "int used;")}, author="two", days=365)
    return repo


def test_history_features_know_only_earlier_changes(fixed_once):
    expected = {
        **{"file_changes": 3, "file_authors": 2, "file_age_days": 395, "days_since_change": 365},
        **{"recent_fixes": 0.5, "fixes_last_year": 1, "times_blamed": 1},
        **{"replaced_fix_lines": 1, "replaced_age_days": 365, "replaced_blamed_lines": 0},
    }
    assert picked(last_row(fixed_once, A), expected) == pytest.approx(expected)
    dataset, _ = mine(fixed_once)
    inducing = dict(zip(FEATURES, dataset.features[2], strict=True))
    assert dataset.defective.tolist() == [False, False, True, False, False]
    assert (inducing["times_blamed"], inducing["recent_fixes"]) == (0, 0)


def test_a_file_is_defective_from_the_inducing_change_until_the_fix(fixed_once):
    _, releases = mine(fixed_once)
    assert [release.defective.tolist() for release in releases] == [
        [False, False],
        [True, False],
        [False, False],
        [False, False],
    ]


def test_process_metrics_cover_the_year_before_each_version(fixed_once):
    _, releases = mine(fixed_once)
    first = METRIC_COLUMNS.index("revisions")
    assert releases[2].metrics[0, first:].tolist() == pytest.approx(
        [3, 3, 5, 3, 5 / 3, 1, 1, 1 / 3, 6, 3, 2]
    )
    assert releases[3].metrics[:, first:].tolist() == [[1, 1, 2, 2, 2, 1, 1, 1, 3, 3, 3], [0] * 11]
