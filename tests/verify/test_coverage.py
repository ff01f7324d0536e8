"""`score --coverage`. The reports were written by the tools in their names, for `projects.py`."""

from pathlib import Path

import pytest

from faultcast.mining.coverage.formats import Measured
from faultcast.mining.coverage.paths import match_paths
from tests.verify import projects
from tests.verify.projects import answers, checks_of, commit_change

REPORTS = Path(__file__).with_name("reports")
PYTHON = {"src/shop/__init__.py": "", "src/shop/rules.py": projects.PYTHON}
PROJECT_OF = {
    "coverage-py.lcov": PYTHON,
    "coverage-py.xml": PYTHON,
    "vitest.lcov": projects.TYPESCRIPT,
    "vitest.xml": projects.TYPESCRIPT,
    "gcov.lcov": projects.C,
    "gcovr.xml": projects.C,
    "go.out": projects.GO,
    "jacoco.xml": projects.JAVA,
}


def commit_measured_change(repo, files, heading=""):
    """The change edits a line of `fits` that the tests run, and one of `fee` that they do not."""
    before = {path: text.replace("total >", "total >=") for path, text in files.items()}
    after = {
        path: heading + projects.with_both_edits(text).replace("return 0", "return 1")
        for path, text in files.items()
    }
    commit_change(repo, before, after)


@pytest.fixture
def score(faultcast, repo):
    def run(*reports, options=()):
        given = [word for report in reports for word in ("--coverage", report)]
        return faultcast("score", repo.path, "--base", "main", "--format", "json", *given, *options)

    return run


@pytest.mark.parametrize("report", PROJECT_OF)
def test_each_tool_in_a_module(score, repo, report):
    commit_measured_change(
        repo, {f"backend/{path}": text for path, text in PROJECT_OF[report].items()}
    )
    out = score(REPORTS / report).out
    assert answers(out) == {"fee": "not-run", "fits": None}
    assert checks_of(out)[0]["tested"] == "not-run"


@pytest.mark.parametrize("report", ["coverage-py.xml", "vitest.lcov", "go.out", "jacoco.xml"])
def test_a_report_of_another_version_is_refused(score, repo, report):
    commit_measured_change(repo, PROJECT_OF[report], heading="\n")
    code, out, err = score(REPORTS / report)
    assert (code, out) == (2, "")
    assert "another version of" in err


def test_a_report_from_windows_and_a_second_report(score, repo, tmp_path):
    commit_measured_change(repo, PYTHON)
    text = (REPORTS / "coverage-py.lcov").read_text()
    windows, second = tmp_path / "windows.info", tmp_path / "second.info"
    windows.write_text(text.replace("src/shop/", "D:\\a\\src\\shop\\"), "utf-8-sig", newline="\r\n")
    second.write_text(text.replace("DA:7,0", "DA:7,3"))
    assert score(windows).out == score(REPORTS / "coverage-py.lcov").out
    assert score(windows, options=["--fail-on-unnoticed"]).code == 1
    assert answers(score(windows, second).out)["fee"] is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("Name Stmts Miss", "is not a coverage report"),
        ("<testsuite/>", "measures no lines"),
        ("<coverage><packages>", "cut short"),
        ("SF:src/shop/rules.py\nDA:1,1", "cut short"),
        ("SF:other/tool.py\nDA:1,1\nend_of_record", "measures no file of this commit"),
        ("SF:src/shop/rules.py\nDA:90,1\nend_of_record", "line 90, and the file has 8"),
    ],
)
def test_bad_reports(score, repo, tmp_path, text, cause):
    commit_measured_change(repo, PYTHON)
    (tmp_path / "report").write_text(text)
    code, _, err = score(tmp_path / "report")
    assert code == 2
    assert cause in err


def test_verify_skips_lines_that_no_test_runs(verify, repo):
    files = {"shop/__init__.py": "", "shop/rules.py": projects.PYTHON}
    commit_measured_change(repo, files | {"check_test.py": projects.PYTHON_SCRIPT})
    _, out, err = verify(projects.RUN_SCRIPT, "--coverage", REPORTS / "coverage-py.lcov")
    assert answers(out) == {"fee": "not-run", "fits": "noticed"}
    assert "1/1" in err


def matched(names, paths, folder=()):
    found = match_paths([Measured((name,)) for name in names], paths, folder)
    return {file.names[0]: fitting for file, fitting in found}


def test_paths_that_several_modules_share():
    paths = ["a/src/index.js", "a/src/cart.js", "b/src/index.js"]
    assert matched(["src/index.js"], paths) == {
        "src/index.js": ["a/src/index.js", "b/src/index.js"]
    }
    assert matched(["src/index.js"], paths, ("b", "coverage")) == {
        "src/index.js": ["b/src/index.js"]
    }
    assert matched(["src/index.js", "src/cart.js"], paths)["src/index.js"] == ["a/src/index.js"]


def test_a_library_is_not_taken_for_our_file():
    names = ["/ci/src/a.c", "/ci/src/b.c", "/ci/src/util.h", "/usr/include/util.h", "/usr/lib/io.h"]
    found = matched(names, ["src/a.c", "src/b.c", "src/util.h", "src/io.h"])
    assert list(found) == names[:3]
