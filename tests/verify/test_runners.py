"""`verify` with real test runners, in projects that were built before."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.verify import projects
from tests.verify.projects import answers, commit_change

EXPECTED = {"fits": "noticed", "fee": "unnoticed"}
NODE_MODULES = Path(__file__).with_name("node_modules")
JUNIT = Path("/usr/share/java/junit4.jar")


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def run_in(repo, *command):
    subprocess.run(command, cwd=repo.path, check=True, capture_output=True)


@pytest.mark.parametrize("is_inside", [True, False], ids=["path file", "import hook"])
def test_pytest_with_an_editable_install(verify, repo, tmp_path, is_inside):
    """These are the two ways in which installers make a package editable."""
    files = {"src/shop/__init__.py": "", "src/shop/rules.py": projects.PYTHON}
    tests = {".gitignore": ".venv\n", "tests/test_rules.py": projects.PYTHON_TEST}
    commit_change(repo, files | tests)
    environment = (repo.path if is_inside else tmp_path) / ".venv"
    venv.create(environment, symlinks=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "pytest.pth").write_text(str(Path(pytest.__file__).parents[1]))
    if is_inside:
        (packages / "shop.pth").write_text(f"{repo.path}/src\n")
    else:
        # Importing setuptools here would fail if an earlier test has loaded Python's distutils.
        script = (
            "import sys; from setuptools.command.editable_wheel import _finder_template as made;"
            "print(made('shop', {'shop': sys.argv[1]}, {}))"
        )
        command = [sys.executable, "-c", script, f"{repo.path}/src/shop"]
        finder = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        (packages / "__editable___shop_finder.py").write_text(finder)
        (packages / "shop.pth").write_text("import __editable___shop_finder as f; f.install()")
    command = [
        "env",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1",
        environment / "bin/python",
        "-m",
        "pytest",
    ]
    assert answers(verify(command).out) == EXPECTED


@pytest.mark.skipif(not NODE_MODULES.exists(), reason="run `npm ci` in tests/verify")
def test_vitest(verify, repo):
    commit_change(repo, projects.TYPESCRIPT)
    shutil.copytree(NODE_MODULES, repo.path / "node_modules", symlinks=True)
    assert answers(verify(["node_modules/.bin/vitest", "run"]).out) == EXPECTED


@needs("go")
def test_go_takes_packages_for_the_named_tests(verify, repo):
    commit_change(repo, projects.GO)
    assert answers(verify(["go", "test", "-vet=off", "{tests}"]).out) == EXPECTED


@needs("cargo")
def test_cargo_leaves_a_shared_target_folder_alone(verify, repo, tmp_path, monkeypatch):
    commit_change(repo, projects.RUST)
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))
    command = ["cargo", "test", "--offline", "--lib"]
    run_in(repo, *command)
    built = projects.snapshot(tmp_path / "target")
    assert answers(verify(command).out) == EXPECTED
    assert projects.snapshot(tmp_path / "target") == built


@needs("javac")
@pytest.mark.skipif(not JUNIT.exists(), reason="JUnit is not installed")
def test_junit(verify, repo):
    commit_change(repo, projects.JAVA)
    line = (
        f"javac -J-XX:TieredStopAtLevel=1 -cp {JUNIT} -d out src/*/java/shop/*.java && "
        f"java -XX:TieredStopAtLevel=1 -cp {JUNIT}:out org.junit.runner.JUnitCore shop.RulesTest"
    )
    assert answers(verify(["sh", "-c", line]).out) == EXPECTED


@needs("make")
def test_make_with_a_test_that_fails_without_a_word(verify, repo):
    commit_change(repo, projects.C)
    run_in(repo, "make", "test")
    assert answers(verify(["make", "test"]).out) == EXPECTED
    assert set(answers(verify(["./check"]).out).values()) == {"file-not-used"}
    assert set(answers(verify(["make", "check"]).out).values()) == {"file-not-used"}


@needs("make")
def test_a_header_that_the_makefile_does_not_know(verify, repo):
    rules = projects.C["src/rules.c"]
    commit_change(repo, projects.C | {"src/rules.h": rules, "src/rules.c": '#include "rules.h"\n'})
    assert answers(verify(["make", "test"]).out) == EXPECTED


@needs("cmake")
def test_ctest_with_a_build_folder_that_holds_absolute_paths(verify, repo, tmp_path, monkeypatch):
    commit_change(repo, projects.C)
    link = tmp_path / "link"
    link.symlink_to(repo.path)
    run_in(repo, "sh", "-c", f"cd {link} && cmake -B build && cmake --build build")
    monkeypatch.setenv("PWD", str(link))
    line = "cmake --build build && ctest --test-dir build"
    assert answers(verify(["sh", "-c", line]).out) == EXPECTED


@needs("make")
@pytest.mark.parametrize(
    ("line", "reason"),
    [("make test", "does-not-build"), ("make test >/dev/null 2>&1", "unclear-failure")],
)
def test_a_build_failure_is_not_noticed(verify, repo, line, reason):
    before = "int extra(void);\nint bonus(int total) {\n    return total + extra();\n}\n"
    after = "int bonus(int total) {\n    return total * 2;\n}\n"
    rules = projects.with_both_edits(projects.C["src/rules.c"])
    files = {"src/rules.c": rules + before, "src/extra.c": "int extra(void) { return 1; }\n"}
    commit_change(repo, projects.C | files, {"src/rules.c": rules + after})
    assert answers(verify(["sh", "-c", line]).out) == {"bonus": reason}
