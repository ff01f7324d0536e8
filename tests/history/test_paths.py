import pytest

from tests.history.histories import (
    add_bug_and_fix,
    fields,
    java,
    links,
    mine,
    origins,
    sizes,
    steps,
)

FIRST, SECOND = java(*fields(1, 2, 3)), java(*fields(4, 5, 6), name="B")


@pytest.mark.parametrize(
    "path",
    [
        *("a b/C d.java", "q\"u'ote.java", "t\tab.java", "new\nline.java", "back\\slash.java"),
        *("Größe日本.java", "caf\udce9.java", "-dash.java", ":(glob)[a]*.java", "x.java/In.java"),
        *("core/src/main/java/a/A.java", "app/src/debug/java/a/A.java", "src/a/A.java"),
    ],
)
def test_any_path_gives_the_same_link(repo, path):
    add_bug_and_fix(repo, path)
    assert links(mine(repo.path)) == [("Add two", path, path)]


def test_the_same_class_in_two_modules_stays_two_files(repo):
    one, two = "one/src/main/java/A.java", "two/src/main/java/A.java"
    repo.commit("Start", {one: FIRST, two: FIRST})
    repo.commit("Grow one", {one: java(*fields(1, 2, 3, 4))})
    repo.commit("Grow two", {two: java(*fields(1, 2, 3, 4))})
    repo.commit("Fix crash", {one: FIRST})
    assert links(mine(repo.path)) == [("Grow one", one, one)]


def test_a_rename_counts_only_its_edits(repo):
    start = repo.commit("Start", {"A.java": FIRST})
    repo.commit("Rename", {"A.java": None, "B.java": FIRST})
    edit = repo.commit("Again", {"B.java": None, "C.java": FIRST.replace("(2)", "(7)")})
    assert list(map(sizes, steps(repo.path)[1:])) == [{"B.java": (0, 0)}, {"C.java": (1, 1)}]
    assert origins(repo.path) == {"C.java": [start, start, edit, start, start]}


def test_a_copy_is_new_code(repo):
    start = repo.commit("Start", {"A.java": FIRST})
    copy = repo.commit("Copy", {"B.java": FIRST})
    assert origins(repo.path) == {"A.java": [start] * 5, "B.java": [copy] * 5}


def test_two_files_that_swap_paths_keep_their_lines(repo):
    one = repo.commit("One", {"A.java": FIRST})
    two = repo.commit("Two", {"B.java": SECOND})
    repo.commit("Swap", {"A.java": SECOND, "B.java": FIRST})
    found = origins(repo.path)
    assert (found["A.java"][:4], found["B.java"][:4]) == ([two] * 4, [one] * 4)
    assert steps(repo.path)[-1].shape.code_files == 0


def test_a_rename_onto_a_deleted_file_and_back(repo):
    one = repo.commit("One", {"A.java": FIRST})
    repo.commit("Two", {"B.java": SECOND})
    repo.commit("Delete", {"B.java": None})
    repo.commit("Rename", {"A.java": None, "B.java": FIRST})
    new = repo.commit("New", {"A.java": SECOND})
    assert origins(repo.path) == {"B.java": [one] * 5, "A.java": [new] * 5}


def test_a_restored_file_is_the_work_of_the_change_that_restores_it(repo):
    repo.commit("Start", {"A.java": FIRST})
    repo.commit("Delete", {"A.java": None})
    restore = repo.commit("Restore", {"A.java": FIRST})
    assert [len(edit.removed) for edit in steps(repo.path)[1].edits] == [5]
    assert origins(repo.path) == {"A.java": [restore] * 5}


def test_a_file_that_comes_into_scope_is_new_code(repo):
    repo.commit("Start", {"B.java": SECOND})
    repo.commit("Helper", {"src/test/java/A.java": FIRST})
    repo.commit("Promote", {"src/test/java/A.java": None, "A.java": FIRST})
    repo.commit("Fix crash", {"A.java": java(*fields(1, 3))})
    assert links(mine(repo.path)) == [("Promote", "A.java", "A.java")]


def test_links_submodules_and_folders_are_no_java_files(repo):
    start = repo.commit("Start", {"A.java": FIRST, "Folder.java/notes.txt": "text"})
    (repo.path / "Link.java").symlink_to("A.java")
    (repo.path / "Module.java").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{start},Module.java")
    repo.commit("Add")
    first, second = steps(repo.path)
    assert (sizes(first), first.skipped, second.edits) == ({"A.java": (5, 0)}, {}, [])
    assert second.skipped == dict.fromkeys(["Link.java", "Module.java"], "link or submodule")


def test_a_file_that_becomes_a_link_and_then_a_file(repo):
    repo.commit("Start", {"A.java": FIRST})
    (repo.path / "A.java").unlink()
    (repo.path / "A.java").symlink_to("elsewhere")
    repo.commit("Link")
    (repo.path / "A.java").unlink()
    repo.commit("File", {"A.java": java()})
    (repo.path / "A.java").chmod(0o755)
    repo.commit("Mode")
    assert [sizes(traced)["A.java"] for traced in steps(repo.path)] == [
        (5, 0),
        (0, 5),
        (2, 0),
        (0, 0),
    ]
