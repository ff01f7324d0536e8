import pytest

from faultcast.mining.fixes.verdict import Verdict
from faultcast.mining.history.szz import IMPORT_FILES, SWEEP_FILES
from faultcast.mining.scope.production import Scope
from tests.history.histories import fields, java, links, mine, replay

BUG = "int size = items.length + 1;"
MENDED = "int size = items.length;"
BLAMED = [("Add size", "A.java", "A.java")]
BUGGY = java(*fields(1, 2, 3), BUG, *fields(4))


@pytest.fixture
def buggy(repo):
    repo.commit("Start", {"A.java": java(*fields(1, 2, 3, 4))})
    repo.commit("Add size", {"A.java": BUGGY})
    return repo


def fix(repo, path="A.java", old="+ 1", new="+ 0"):
    content = (repo.path / path).read_bytes().decode()
    assert old in content
    return repo.commit("Fix crash", {path: content.replace(old, new)})


def test_a_fix_blames_the_change_that_wrote_the_line(buggy):
    buggy.commit("Add five", {"A.java": java(*fields(1, 2, 3), BUG, *fields(4, 5))})
    fix(buggy)
    dataset = mine(buggy.path)
    assert links(dataset) == BLAMED
    assert dataset.defective.tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    "tidied",
    [
        BUGGY.replace("  ", "\t"),
        BUGGY.replace("\n", "\r\n"),
        BUGGY.replace("\n", "\r"),
        BUGGY.replace(BUG, f"{BUG} // the size"),
        BUGGY.replace(BUG, "int size =\n      items.length\n      + 1;"),
        BUGGY.replace("size", "count"),
        f"\ufeffimport a.B;\n{BUGGY}",
    ],
    ids=["tabs", "crlf", "cr", "comment", "wrapped", "renamed", "import"],
)
def test_tidying_is_seen_through(buggy, tidied):
    buggy.commit("Tidy", {"A.java": tidied})
    fix(buggy)
    dataset = mine(buggy.path)
    assert not dataset.history.edits.changes_code[2]
    assert links(dataset) == BLAMED


def test_a_change_that_only_indents_python_is_seen_through(repo):
    repo.commit("Start", {"a.py": "def run():\n    start()\n"})
    repo.commit("Add size", {"a.py": "def run():\n    start()\n    count(items + 1)\n"})
    guarded = "def run():\n    with lock:\n        start()\n        count(items + 1)\n"
    repo.commit("Indent", {"a.py": guarded})
    fix(repo, "a.py")
    assert links(mine(repo.path)) == [("Add size", "a.py", "a.py")]


def test_space_inside_a_string_is_code(buggy):
    buggy.commit("Greet", {"A.java": java('String s = "a b" + 1;')})
    buggy.commit("Respace", {"A.java": java('String s = "ab" + 1;')})
    fix(buggy)
    assert links(mine(buggy.path)) == [("Respace", "A.java", "A.java")]


def test_using_another_name_is_no_rename(buggy):
    buggy.commit("Use others", {"A.java": BUGGY.replace("items", "others")})
    fix(buggy)
    assert links(mine(buggy.path)) == [("Use others", "A.java", "A.java")]


@pytest.mark.parametrize("renamed", [BUGGY, BUGGY.replace("(1)", "(9)")], ids=["same", "edited"])
def test_a_renamed_file_is_followed(buggy, renamed):
    buggy.commit("Rename", {"A.java": None, "b/B.java": renamed})
    fix(buggy, "b/B.java")
    assert links(mine(buggy.path)) == [("Add size", "A.java", "b/B.java")]


def test_a_block_moved_to_another_file_keeps_even_its_short_lines(repo):
    method = ["void run() {", "  i++;", "  start(items.length);", "}"]
    repo.commit("Start", {"A.java": java(*fields(1, 2)), "B.java": java(*fields(3), name="B")})
    repo.commit("Add run", {"A.java": java(*fields(1), *method, *fields(2))})
    moved = {"A.java": java(*fields(1, 2)), "B.java": java(*method, *fields(3), name="B")}
    repo.commit("Move", moved)
    fix(repo, "B.java", "i++", "i--")
    assert links(mine(repo.path)) == [("Add run", "A.java", "B.java")]


def test_comments_and_imports_that_a_fix_removes_blame_nobody(buggy):
    buggy.commit("Explain", {"A.java": f"import a.B;\n/*\n int why;\n*/\n{BUGGY}"})
    buggy.commit("Fix crash", {"A.java": BUGGY.replace(BUG, MENDED)})
    assert links(mine(buggy.path)) == BLAMED


def test_commenting_code_out_removes_it(buggy):
    buggy.commit("Fix crash", {"A.java": BUGGY.replace(BUG, f"/*\n  {BUG}\n  */")})
    assert links(mine(buggy.path)) == BLAMED


def test_a_revision_that_blame_ignores_is_seen_through(buggy):
    styled = buggy.commit("Style", {"A.java": BUGGY.replace(BUG, f"final {BUG}")})
    fix(buggy)
    assert links(mine(buggy.path)) == [("Style", "A.java", "A.java")]
    buggy.commit("List", {".git-blame-ignore-revs": f"\ufeff# Style\r\n{styled.upper()} # x\r\n"})
    assert links(mine(buggy.path)) == BLAMED


def test_an_insertion_blames_the_code_line_above(buggy):
    buggy.commit("Explain", {"A.java": BUGGY.replace(BUG, f"{BUG}\n\n  // then")})
    fix(buggy, old="// then", new="// then\n  { check(size); }")
    assert links(mine(buggy.path)) == BLAMED


@pytest.mark.parametrize(("report_after", "blamed"), [(2, [2]), (1, [1]), (0, [0])])
def test_the_latest_suspect_before_the_report_is_blamed(buggy, report_after, blamed):
    buggy.commit("Add five", {"A.java": java(*fields(1, 2, 3), BUG, *fields(5, 4))})
    buggy.commit("Fix crash", {"A.java": java(*fields(1, 2, 3), MENDED, *fields(4))})
    reported_at = buggy.time - (3 - report_after) * 86_400 + 1
    done, _ = replay(
        buggy.path,
        judge=lambda change, _: Verdict("Fix" in change.message, reported_at=reported_at),
    )
    assert [link.inducing for link in done.links] == blamed


def test_one_change_is_blamed_in_each_of_its_files(repo):
    def write(names, value):
        return {f"{name}.java": java(f"int {name}{name} = {value};", name=name) for name in names}

    repo.commit("Start", write("ABCD", 0))
    repo.commit("Bystander", write("D", 1))
    repo.commit("Three files", write("ABC", 1))
    repo.commit("Fix crash", write("ABCD", 2))
    blamed = [(message, path[0]) for message, path, _ in links(mine(repo.path))]
    assert blamed == [("Three files", name) for name in "ABC"]


def test_an_addition_blames_the_recent_change_to_its_function(repo):
    def source(*first):
        body = [*first, "open();", "use();", "close();"]
        return java("void run() {", *(f"  {line}" for line in body), "}")

    repo.commit("Start", {"B.java": java(name="B")})
    repo.commit("Add run", {"A.java": source()})
    repo.commit("Take the lock", {"A.java": source("lock();", "count++;")}, days=300)
    fix(repo, old="  open();", new="  open();\n    unlock();")
    assert links(mine(repo.path)) == [("Take the lock", "A.java", "A.java")]


def test_a_change_to_a_list_of_imports_is_no_suspect(repo):
    code = "from {} import (\n    first,\n)\n\n\ndef run():\n    count(items + 1)\n"
    repo.commit("Start", {"b.py": "x = 1\n"})
    repo.commit("Add size", {"a.py": code.format("old")})
    repo.commit("Use private names", {"a.py": code.format("_old")})
    mended = code.format("_old").replace("+ 1", "+ 0").replace("(\n", "(\n    another,\n")
    repo.commit("Fix crash", {"a.py": mended})
    assert links(mine(repo.path)) == [("Add size", "a.py", "a.py")]


def test_a_guess_says_how_sure_it_is(buggy):
    fix(buggy)
    assert [link.known for link in mine(buggy.path).links] == ["likely"]


def test_a_revert_blames_what_it_names_even_if_that_only_deleted(buggy):
    dropped = buggy.commit("Drop one", {"A.java": java(*fields(2, 3), BUG, *fields(4))})
    message = f'Revert "Drop one"\n\nThis reverts commit {dropped}.\nIt caused a crash.'
    buggy.commit(message, {"A.java": BUGGY})
    assert links(mine(buggy.path)) == [("Drop one", "A.java", "A.java")]


def test_an_id_in_an_ordinary_message_blames_nobody(buggy):
    five = buggy.commit("Add five", {"A.java": java(*fields(1, 2, 3), BUG, *fields(4, 5))})
    buggy.commit(
        f"Fix crash from {five}", {"A.java": java(*fields(1, 2, 3), MENDED, *fields(4, 5))}
    )
    assert links(mine(buggy.path)) == BLAMED


def test_the_root_is_never_labelled(repo):
    repo.commit("Start", {"A.java": BUGGY})
    fix(repo)
    dataset = mine(repo.path)
    assert [link.inducing for link in dataset.links] == [0]
    assert dataset.defective.tolist() == [False, False]


@pytest.mark.parametrize(("files", "labels"), [(IMPORT_FILES - 1, 1), (IMPORT_FILES, 0)])
def test_an_import_of_code_is_never_labelled(repo, files, labels):
    repo.commit("Start", {"A.java": java()})
    repo.commit("Import", {f"B{n}.java": java(BUG, name=f"B{n}") for n in range(files)})
    fix(repo, "B0.java")
    assert mine(repo.path).defective.sum() == labels


@pytest.mark.parametrize(("files", "labels"), [(SWEEP_FILES - 1, 1), (SWEEP_FILES, 0)])
def test_a_sweep_is_never_labelled(repo, files, labels):
    repo.commit("Start", {f"B{n}.java": java(MENDED) for n in range(files)})
    repo.commit("Sweep", {f"B{n}.java": java(BUG) for n in range(files)})
    fix(repo, "B0.java")
    assert mine(repo.path).defective.sum() == labels


def test_a_sweep_is_never_a_source_of_labels(buggy):
    others = [f"B{n}.java" for n in range(SWEEP_FILES)]
    buggy.commit("Import", dict.fromkeys(others, java("int a;")))
    swept = dict.fromkeys(others, java("int a = 0;"))
    buggy.commit("Fix crash", swept | {"A.java": BUGGY.replace(BUG, MENDED)})
    assert mine(buggy.path).links == []


def test_tests_generated_and_vendored_code_are_left_out_unless_included(repo):
    header = {"src/test/java/ATest.java": "", "vendor/V.java": "", "G.java": "// @generated\n"}
    header["A.java"] = ""
    for message, line in (("Start", "int a;"), ("Add size", BUG), ("Fix crash", MENDED)):
        repo.commit(message, {path: text + java(line) for path, text in header.items()})
    assert links(mine(repo.path)) == BLAMED
    chosen = mine(repo.path, scope=Scope(include=("vendor", "G.java"), exclude=("A.java",)))
    assert [path for _, path, _ in links(chosen)] == ["G.java", "vendor/V.java"]
