"""Seeded properties of the patch parser, the lexer and line origins, with git as the judge."""

from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.mining.git.patch_parser import parse_hunks
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.process import run_git
from faultcast.mining.git.repository import open_repository
from faultcast.mining.lines.marks import FLAGS, mark_lines
from faultcast.syntax.languages.java.lexer import LEXER
from faultcast.syntax.languages.lexing import IN_CODE, IN_COMMENT
from tests.history.histories import origins, replay
from tests.support.repo import RepoBuilder

lex, IN_TEXT_BLOCK = LEXER.lex, 2
JAVA = [
    *(b"/*", b"*/", b"//", b"*", b"/", b'"', b'"""', b"'", b"\\", b" ", b"\t", b"a", b";", b"}"),
    *(b"import a.b;", b"int x = 1;", b"\x01", b"\x02", b"\xef\xbb\xbf", b"\xff", b"\n", b"\r\n"),
]
DIFF_LIKE = [
    *(b"+", b"-", b"++ b/A.java", b"@@ -1 +1 @@", b"diff --git a/A.java b/A.java", b"=", b""),
    *(b"\\ No newline at end of file", b"Binary files a and b differ", b"index 1..2", b"\x0c\x1c"),
    *(b":100644 100644 a b M\tB.java", b"a\r", b"a\rb", b"\xff"),
]
java_lines = st.lists(st.sampled_from(JAVA), max_size=4).map(lambda parts: b"".join(parts) + b"\n")
splices = st.tuples(st.integers(0, 12), st.integers(0, 2), st.lists(java_lines, max_size=3))
changes = st.tuples(
    st.sampled_from(["edit", "edit", "merge", "rename"]),
    st.integers(0, 1),
    st.lists(splices, min_size=1, max_size=3),
)


@settings(max_examples=20)
@given(
    name=st.text('ab "\\\t\n\r\x07é日\udcff*:', min_size=1, max_size=5),
    versions=st.lists(st.lists(st.sampled_from(DIFF_LIKE)).map(b"\n".join), min_size=2, max_size=4),
)
def test_patches_rebuild_every_version(tmp_path_factory, name, versions):
    repo = RepoBuilder(tmp_path_factory.mktemp("patches"))
    commits = [repo.commit("Edit", {f"{name}.java": version}) for version in versions]
    lines = []
    with open_repository(repo.path) as repository:
        for version, patches in zip(
            versions,
            stream_patches(repository, [(it, None) for it in commits], ["*.java"]),
            strict=True,
        ):
            for patch in patches:
                assert (patch.path, patch.is_binary) == (f"{name}.java", False)
                for hunk in parse_hunks(patch.body):
                    replaced = slice(hunk.new_start, hunk.new_start + hunk.old_count)
                    assert b"".join(lines[replaced]) == hunk.old_text
                    lines[replaced] = BytesIO(hunk.new_text).readlines()
            assert lines == [line.removesuffix(b"\n") + b"\n" for line in BytesIO(version)]


@settings(max_examples=300)
@given(st.lists(java_lines, min_size=1).map(b"".join), st.lists(java_lines).map(b"".join))
def test_lexing_in_parts_equals_lexing_whole(start, rest):
    whole, first = lex(start + rest), lex(start)
    second = lex(rest, first.states[-1])
    assert len(whole.keys) == (start + rest).count(b"\n")
    assert (first.keys + second.keys, first.states + second.states) == (whole.keys, whole.states)


@pytest.mark.parametrize(
    ("line", "key", "state"),
    [
        (b'a = "/* b"; // c', b'a="/*\x03b";', IN_CODE),
        (b"a = '\"'; /* b", b"a='\"';", IN_COMMENT),
        (b'a = """', b'a="""', IN_TEXT_BLOCK),
        (b'a = "\\"//";', b'a="\\"//";', IN_CODE),
        (b"import static a.B.*; int reimport ;", b"intreimport;", IN_CODE),
        (b"/*/ a", b"", IN_COMMENT),
    ],
)
def test_keys_and_states(line, key, state):
    assert lex(line + b"\n")[1:3] == ([key], [state])


def build(folder, dataset):
    repo = RepoBuilder(folder)
    paths = ["A.java", "B.java"]
    files = [[f"int {path[0] * 40}{n};\n".encode() for n in range(8)] for path in paths]
    repo.commit("Start", {path: b"".join(lines) for path, lines in zip(paths, files, strict=True)})
    for number, (kind, file, edits) in enumerate(dataset):
        gone = {}
        if kind == "rename":
            gone, paths[file] = {paths[file]: None}, f"R{number}.java"
        if kind == "merge":
            repo.git("switch", "-qC", "side")
        for start, count, added in edits:
            files[file][start : start + count] = added
            if kind == "merge":
                repo.commit("Part", {paths[file]: b"".join(files[file])})
        if kind == "merge":
            repo.git("switch", "-q", "main")
            repo.merge("side")
        else:
            repo.commit("Edit", gone | {paths[file]: b"".join(files[file])})
    return repo, paths


@settings(max_examples=25)
@given(st.lists(changes, min_size=2, max_size=6))
def test_origins_agree_with_git_blame(tmp_path_factory, dataset):
    repo, paths = build(tmp_path_factory.mktemp("blame"), dataset)
    blame = ("blame", "--first-parent", "--root", "-l", "-s", "--")
    blamed = {
        path: [line[:40].decode() for line in BytesIO(run_git(repo.path, *blame, path))]
        for path in paths
    }
    assert origins(repo.path, see_through=False) == blamed
    # With the clean-ups on, what is remembered of each line is still what the whole file says.
    for file in replay(repo.path)[0].reader.history.files:
        if file.exists:
            whole = mark_lines(lex((repo.path / file.path).read_bytes()), 0)
            assert [mark & FLAGS for mark in file.marks] == whole
