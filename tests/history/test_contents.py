import pytest

from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.mining.support.errors import FaultcastError
from tests.history.histories import add_bug_and_fix, facts, fields, java, links, mine, sizes, steps
from tests.support.repo import RepoBuilder

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"


def commented(comment):
    return lambda text: text.encode().replace(b";\n", b"; //" + comment + b"\n")


SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "latin-1": commented("Größe".encode("latin-1")),
    "shift-jis": commented("表".encode("shift-jis")),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("{\n", "{\r\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "control characters": commented(b"\x01\x02\x0b\x0c\x1a\x1b\x1c\x85"),
    "nul": commented(b"\0"),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    add_bug_and_fix(repo := RepoBuilder(tmp_path_factory.mktemp("clean")))
    return facts(mine(repo.path))


@pytest.mark.parametrize("kind", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(repo, clean, kind):
    add_bug_and_fix(repo, encode=SAVED_AS[kind])
    assert facts(mine(repo.path)) == clean


@pytest.mark.parametrize(
    "lines",
    [
        "/*\ndiff --git a/B.java b/B.java\n--- a\n++ b\n@@ -1 +1 @@\n=\nBinary files \n*/\n",
        "<<<<<<< HEAD\nint a;\n=======\nint b;\n>>>>>>> side\n",
        'String s = """\n  /* \\"""\n  """;\nsealed interface S permits R {}\nimport module a.b;\n',
        f"int deep = {'(' * 20_000}1{')' * 20_000};\n",
    ],
    ids=["diff", "conflict", "new syntax", "deep"],
)
def test_odd_text_above_the_defect_changes_nothing(repo, lines):
    add_bug_and_fix(repo, encode=lambda text: (lines + text).encode())
    dataset = mine(repo.path)
    assert links(dataset) == [("Add two", "A.java", "A.java")]
    assert dataset.history.edits.added == [lines.count("\n") + 3, 1, 1, 1]


def test_an_empty_file(repo):
    for content in ("", java(), "", None):
        repo.commit("Edit", {"A.java": content})
    assert [sizes(traced)["A.java"] for traced in steps(repo.path)] == [
        (0, 0),
        (2, 0),
        (0, 2),
        (0, 0),
    ]


def test_opening_a_comment_removes_the_lines_that_it_covers(repo):
    repo.commit("Start", {"A.java": java(*fields(1, 2, 3), "/* note */", *fields(4))})
    repo.commit("Hide", {"A.java": java(*fields(1), "/*", *fields(2, 3), "/* note */", *fields(4))})
    [edit] = steps(repo.path)[-1].edits
    assert ([line for line, _ in edit.removed], edit.written, edit.moved) == ([2, 3], [], 0)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (java().encode("utf-16"), "UTF-16"),
        (LFS_POINTER, "Git LFS pointer"),
        (java().ljust(MAX_FILE_BYTES + 1), "over 1 MiB"),
    ],
    ids=["utf-16", "lfs", "huge"],
)
def test_a_file_is_skipped_with_its_reason_until_it_is_source_again(repo, content, reason):
    for version in (content, java(*fields(1)), content, java(*fields(2))):
        repo.commit("Edit", {"A.java": version})
    found = steps(repo.path)
    assert [traced.skipped for traced in found] == [{"A.java": reason}, {}] * 2
    assert [len(traced.edits[0].marks) for traced in found[1:]] == [3, 0, 3]


def test_a_file_at_the_size_limit_is_read(repo):
    repo.commit("Start", {"A.java": java().ljust(MAX_FILE_BYTES)})
    assert sizes(steps(repo.path)[0]) == {"A.java": (3, 0)}


def test_only_the_added_lines_of_tests_count(repo):
    repo.commit("Start", {"src/test/java/ATest.java": java("int a;")})
    repo.commit("Delete", {"src/test/java/ATest.java": None})
    assert [traced.test_lines for traced in steps(repo.path)] == [3, 0]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MAX_CHANGE_FILES", 2, "2 source files"), ("MAX_CHANGE_BYTES", 1 << 20, "1 MiB of source")],
)
def test_a_change_past_a_limit_is_refused(repo, monkeypatch, limit, value, message):
    monkeypatch.setattr(f"faultcast.mining.git.patches.{limit}", value)
    commit = repo.commit("Start", {f"{name}.java": name * 900_000 for name in "ABC"})
    with pytest.raises(FaultcastError, match=f"{commit[:10]} touches over {message}"):
        mine(repo.path)


def test_a_huge_list_of_ignored_revisions_is_refused(repo):
    repo.commit("Start", {".git-blame-ignore-revs": "#" * (MAX_FILE_BYTES + 1)})
    with pytest.raises(FaultcastError, match="ignore-revs is over 1 MiB"):
        mine(repo.path)
