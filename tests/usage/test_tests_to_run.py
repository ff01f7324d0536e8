"""Which tests are named for a change, and why."""

import pytest

import faultcast
from faultcast.syntax.names.test_cases import holds_tests

CLIENT = """from .errors import TooManyRedirects
def follow(history):
    if len(history) > 20:
        raise TooManyRedirects()
    return history[-1]
"""
GUARD = "    if len(history) > 20:\n        raise TooManyRedirects()\n"


def why(repo):
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    return [(test.path, test.why) for test in report.tests]


@pytest.mark.parametrize(
    ("path", "test", "helper"),
    [
        ("T.java", "class T { @Test void a() {} }", "class T { boolean test(Throwable t) {} }"),
        ("T.kt", 'class T : StringSpec({ "a" {} })', "// @Test\nfun a() { assert(true) }"),
        ("t.py", "async def test_a(): pass", "import pytest\ndef app(): assert True"),
        ("t.js", "it.each([1])('a', f)", "export const a = (b) => /c/.test('d')"),
        ("t.ts", "test('a', () => {})", "export const a = () => assert(1)"),
        ("t.cc", "ZTEST(a, b) {\n}", "void A::f()\n    GTEST_LOCK_EXCLUDED_(mutex_) {\n}"),
        ("t_test.go", "func TestA(t *testing.T) {}", "func TestMain(m *testing.M) {}"),
        ("T.cs", "class T { [Fact] void A() {} }", "using Xunit;\nclass TestHelper {}"),
        ("t.c", "TEST_IMPL(a) {}", "void helper(void) { assert(1); }"),
        ("t.cpp", 'TEST_CASE("a") {}', "#include <gtest/gtest.h>\nvoid helper() {}"),
        ("t.rs", "#[tokio::test]\nfn a() {}", "pub fn assert_output() { assert!(true); }"),
        ("t.h", "TEST(Suite, Name)\n{}", "TEST_DECLARE (a)\nTEST_DECLARE (b)\nint list[] = {};"),
        ("t.kt", "@Test fun a() {}", 'fun a() = error("Use @Test here")'),
        ("u.rs", "rgtest!(a, b);", "cfg_test_util! { fn pause() {} }"),
        ("t.tcl", "test {counts bits} {}", "proc helper {} {}"),
        ("u.ts", "it('a', f)", "const a = { type: 'test', tag: ['a'] }"),
        ("t.rb", "def test_a\nend", "def helper\n  assert true\nend"),
    ],
)
def test_a_helper_holds_no_tests(path, test, helper):
    assert holds_tests(path, test.encode())
    assert not holds_tests(path, helper.encode())


def test_the_only_test_of_an_edited_name_is_found_after_the_own_tests(repo):
    files = {"web/client.py": CLIENT, "web/errors.py": "class TooManyRedirects(Exception): ...\n"}
    files["tests/test_loops.py"] = "def test_loop():\n    raises(web.TooManyRedirects)\n"
    files["tests/test_cookies.py"] = "def test_jar():\n    pass\n"
    repo.commit("Start", files)
    own = {"tests/loops.rb": "def test_loop\nend\n", "tests/helper.py": "PORT = 80\n"}
    repo.commit("Follow all", {"web/client.py": CLIENT.replace(GUARD, "")} | own)
    assert why(repo) == [
        ("tests/loops.rb", "changes along here"),
        ("tests/test_loops.py", "names `TooManyRedirects`, as the edited lines do"),
    ]


def test_a_fix_that_left_no_test_of_its_own_makes_no_test_related(repo):
    old, added = "def test_jar():\n    pass\n", "def test_one_too_many():\n    pass\n"
    repo.commit("Start", {"web/client.py": CLIENT, "tests/test_jar.py": old})
    fixed = {"web/client.py": CLIENT.replace("> 20", ">= 20"), "tests/test_jar.py": old + added}
    fix = repo.commit("Fix the limit of redirects", fixed)
    repo.commit("Allow more", {"web/client.py": CLIENT.replace("> 20", ">= 30")})
    [(path, reason)] = why(repo)
    assert path == "tests/test_jar.py" and fix[:7] in reason
    repo.commit("Drop a test", {"tests/test_jar.py": old})
    repo.commit("Allow still more", {"web/client.py": CLIENT.replace("> 20", ">= 40")})
    assert why(repo) == []


def test_a_name_that_a_library_has_too_makes_no_test_related(repo):
    code = "import os\ndef get_long(path):\n    return os.PathLike(path)\n"
    other = "def test_row():\n    row.get_long(os.PathLike)\n"
    repo.commit("Start", {"web/client.py": code, "tests/db/test_rows.py": other})
    edited = code.replace("(path):", "(path, more):").replace("Like(path)", "Like(path + more)")
    repo.commit("Take more", {"web/client.py": edited})
    assert why(repo) == []


def test_a_test_of_another_index_is_not_named(repo):
    files = {}
    for name in ("auth", "cache", "cors", "etag", "json", "limit"):
        files[f"src/{name}/index.ts"] = f"export const {name} = () => 1\n"
        files[f"src/{name}/index.test.ts"] = "it('works', run)\n"
    repo.commit("Start", files)
    repo.commit("Raise it", {"src/limit/index.ts": "export const limit = () => 2\n"})
    assert why(repo) == [("src/limit/index.test.ts", "is named after `index.ts`")]


def test_a_fix_that_only_renamed_a_test_gave_none(repo):
    repo.commit("Start", {"web/client.py": CLIENT, "tests/test_jar.py": "def test_a(): ...\n"})
    fixed = {"web/client.py": CLIENT.replace("> 20", ">= 20")}
    repo.commit("Fix the limit of redirects", fixed | {"tests/test_jar.py": "def test_b(): ...\n"})
    repo.commit("Raise it", {"web/client.py": CLIENT.replace("> 20", ">= 30")})
    assert why(repo) == []


@pytest.mark.parametrize(("subject", "missed"), [("Add tax {}", 1), ("Release 1.{}.0", 0)])
def test_files_that_meet_only_in_releases_are_no_companions(repo, subject, missed):
    for number in range(6):
        repo.commit(subject.format(number), {"a.py": f"A = {number}\n", "b.py": f"B = {number}\n"})
    repo.commit("Count", {"a.py": "A = count()\n"})
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    assert len(report.missing_companions) == missed
