"""`verify` never claims more than its runs showed."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import faultcast as api
from faultcast.bot.verify import session
from faultcast.bot.verify.command import fill_in_tests
from tests.verify.projects import (
    PYTHON,
    PYTHON_SCRIPT,
    RUN_SCRIPT,
    answers,
    checks_of,
    commit_change,
    python_change,
    with_both_edits,
)

SCRIPT_LINE = " ".join(RUN_SCRIPT)
ONLY_FEE = PYTHON.replace("count <", "count <=")


def test_the_unnoticed_edit_leads_and_the_risk_stays(verify, faultcast, repo):
    python_change(repo)
    code, out, err = verify(RUN_SCRIPT)
    report = json.loads(out)
    assert code == 0
    assert [(check["function"], check["tested"]) for check in report["checks"]] == [
        ("fee", "unnoticed")
    ]
    assert report["other_checks"][0]["tested"] == "noticed"
    assert report["verification"] == {"tried": 2, "answered": 2}
    assert "2/2" in err
    scored = json.loads(faultcast("score", repo.path, "--base", "main", "--format", "json").out)
    assert report["risk"] == scored["risk"]


def test_the_gate_and_the_api(verify, repo):
    python_change(repo)
    code, _, err = verify(RUN_SCRIPT, "--fail-on-unnoticed")
    assert code == 1
    assert "shop/rules.py" in err.splitlines()[-1]
    report = api.verify(repo.path, command=RUN_SCRIPT, base="main")
    assert report.checks[0].tested == "unnoticed"


@pytest.mark.parametrize(
    "line", ["true", f"{SCRIPT_LINE} || true", "python3 -S -c 'import shop.rules'"]
)
def test_a_command_that_cannot_fail_proves_nothing(verify, repo, line):
    python_change(repo)
    assert set(answers(verify(["sh", "-c", line]).out).values()) == {"file-not-used"}


def test_gradles_cache_of_absolute_paths_is_not_copied(verify, repo):
    python_change(repo, f"import os; assert not os.path.exists('.gradle')\n{PYTHON_SCRIPT}")
    (repo.path / ".gradle").mkdir()
    (repo.path / ".gradle/entry.bin").write_bytes(b"\0" + bytes(repo.path))
    assert answers(verify(RUN_SCRIPT).out)["fee"] == "unnoticed"


def test_a_runner_beside_the_repository(verify, repo, tmp_path):
    python_change(repo)
    (tmp_path / "python").symlink_to(Path(sys.executable).resolve())
    assert answers(verify(["../python", *RUN_SCRIPT[1:]]).out)["fee"] == "unnoticed"


def test_an_installed_copy_proves_nothing(verify, repo, tmp_path):
    python_change(repo, f"import sys; sys.path.insert(0, '{tmp_path}/installed')\n{PYTHON_SCRIPT}")
    shutil.copytree(repo.path / "shop", tmp_path / "installed/shop")
    assert set(answers(verify(RUN_SCRIPT).out).values()) == {"file-not-used"}


def test_tests_that_fail_unchanged_answer_nothing(verify, repo):
    python_change(repo, "print('password = \"hunter2hunter2\"'); raise SystemExit('no database')")
    code, out, err = verify(RUN_SCRIPT)
    assert code == 2
    assert set(answers(out).values()) == {"tests-fail"}
    assert "no database" in err
    assert "hunter2" not in err


def test_tests_that_fail_unchanged_are_told_for_new_code_too(verify, repo):
    python_change(
        repo, "raise SystemExit(1)", PYTHON, PYTHON + "\n\ndef tax(a):\n    return a * 2\n"
    )
    code, out, _ = verify(RUN_SCRIPT)
    assert (code, set(answers(out).values())) == (2, {"tests-fail"})


@pytest.mark.parametrize("fails", ["run == 2", "run % 2 == 0", "run > 1"])
def test_a_flaky_failure_is_not_noticed(verify, repo, tmp_path, fails):
    counter = f"file = open('{tmp_path}/runs', 'a'); file.write('.'); run = file.tell()\n"
    python_change(repo, f"{counter}assert not ({fails})\n{PYTHON_SCRIPT}", ONLY_FEE)
    assert answers(verify(RUN_SCRIPT).out) == {"fee": "flaky"}


def test_old_code_gets_back_what_it_needs(verify, repo):
    before = ONLY_FEE.replace("return 5", "return base() + 1")
    python_change(
        repo,
        before=f"import math\n{before}\ndef base():\n    return math.floor(4.5)\n",
        after=ONLY_FEE,
    )
    assert answers(verify(RUN_SCRIPT).out)["fee"] == "unnoticed"


def test_a_name_that_only_the_old_code_had_is_not_noticed(verify, repo):
    before = "from shop import base\n" + ONLY_FEE.replace("return 5", "return base() + 1")
    python_change(repo, before=before, after=ONLY_FEE)
    assert answers(verify(RUN_SCRIPT).out)["fee"] == "does-not-build"


def test_edits_that_build_only_together_count_as_one(verify, repo):
    before = "def fee(total):\n    for rate in [rates(total)]:\n        return rate + 1\n"
    after = "def fee(total):\n    for low, high in [(rates(total), 9)]:\n"
    after += "        return min(low + 2, high)\n"
    rates = "\n\ndef rates(total):\n    return 3\n"
    python_change(
        repo, "from shop.rules import fee\nassert fee(1) == 5\n", before + rates, after + rates
    )
    checks = checks_of(verify(RUN_SCRIPT).out)
    assert {(check["tested"], check["trial"]["alteration"]) for check in checks} == {
        ("noticed", "together")
    }


def test_a_failure_that_may_be_a_neighbours_is_not_noticed(verify, repo):
    before = "def fee(total):\n    rate = min(total, 3)\n    rate += 1\n    return rate\n"
    after = "def fee(total):\n    low, high = min(total, 3), 9\n    return min(low + 1, high)\n"
    guard = "def fee(total):\n    if total < 0:\n        raise ValueError\n    str(total)\n"
    test = (
        "from shop.rules import fee\ntry:\n    assert not fee(-5)\nexcept ValueError:\n    pass\n"
    )
    before = before.replace("    rate = ", "    str(total)\n    rate = ")
    python_change(repo, test, before, after.replace("def fee(total):\n", guard))
    noticed = [each for each in checks_of(verify(RUN_SCRIPT).out) if each["tested"] == "noticed"]
    assert ["total < 0" in check["text"] for check in noticed] == [True]


def test_a_hang_is_not_noticed(verify, repo, monkeypatch):
    monkeypatch.setattr(session, "_HANG_SECONDS", 0.3)
    python_change(repo, PYTHON_SCRIPT + "while fee(100):\n    pass\n", ONLY_FEE)
    assert answers(verify(RUN_SCRIPT).out) == {"fee": "timed-out"}


def test_a_spent_budget_is_not_noticed(verify, repo):
    python_change(repo)
    code, out, _ = verify(["sleep", "600"], "--budget", "0.01")
    assert (code, set(answers(out).values())) == (0, {"budget-spent"})
    assert json.loads(out)["verification"] == {"tried": 0, "answered": 0}


def test_a_module_that_no_test_loads_is_not_run(verify, repo):
    files = {
        "shop/__init__.py": "",
        "shop/rules.py": with_both_edits(PYTHON),
        "check_test.py": PYTHON_SCRIPT,
    }
    commit_change(repo, files | {"shop/spare.py": ONLY_FEE})
    assert answers(verify(RUN_SCRIPT).out) == {"fee": "not-run"}


def test_a_line_that_no_test_reaches_is_told_from_one_that_tests_run(verify, repo):
    before = "def fee(a):\n    return a + 1\n\n\ndef tax(a):\n    return a + 2\n"
    python_change(repo, "from shop.rules import fee\nfee(1)\n", before, before.replace("+", "-"))
    assert {
        check["function"]: (check["tested"], check["trial"]["reach"])
        for check in checks_of(verify(RUN_SCRIPT).out)
    } == {"fee": ("unnoticed", "run"), "tax": ("not-run", None)}


def test_a_test_that_fails_only_after_others_is_not_flaky(verify, repo):
    script = (
        "import os\nfrom shop.rules import fee\n"
        "if fee(100) and '-k' not in os.environ['PYTEST_ADDOPTS']:\n"
        "    raise SystemExit('FAILED a.py::test_late')\n"
    )
    python_change(repo, script, ONLY_FEE)
    assert answers(verify(RUN_SCRIPT).out) == {"fee": "noticed"}


def test_new_code_is_disabled(verify, repo):
    old = with_both_edits(PYTHON)
    new = (
        "\n\ndef tax(total):\n    if total < 0:\n        raise ValueError\n    return total\n"
        "\n\ndef double(total):\n    return total * 2\n"
    )
    test = PYTHON_SCRIPT + "from shop.rules import *\nassert double(tax(2)) == 4\n"
    python_change(repo, test, old, old + new)
    out = verify(RUN_SCRIPT).out
    assert answers(out) == {"tax": "unnoticed", "double": "noticed"}
    assert "total < 0" in checks_of(out)[0]["text"]
    assert checks_of(out)[0]["trial"]["alteration"] == "disabled"


def test_a_shortcut_that_the_tests_take_stays_in_the_fold(verify, repo):
    body = "    return sum(items)\n"
    before = f"def total(items):\n{body}\n\ndef net(items):\n{body}"
    after = (
        f"def total(items):\n    if not items:\n        return 0\n{body}\n\n"
        f"def net(items):\n    if items is None:\n        return -1\n{body}"
    )
    python_change(repo, "from shop.rules import *\nassert total([]) == net([])\n", before, after)
    report = json.loads(verify(RUN_SCRIPT).out)
    assert [
        [(check["function"], check["tested"], check["trial"]["reach"]) for check in report[group]]
        for group in ("checks", "other_checks")
    ] == [[("net", "unnoticed", "never-taken")], [("total", "unnoticed", "exit-taken")]]


def test_a_runners_own_time_limit_is_not_noticed(verify, repo):
    slow = "assert not fee(100), 'Error: Test timed out in 5000ms'\n"
    python_change(repo, PYTHON_SCRIPT + slow, ONLY_FEE)
    assert answers(verify(RUN_SCRIPT).out) == {"fee": "timed-out"}


def test_a_new_file_is_tried_too(verify, repo):
    files = {
        "shop/__init__.py": "",
        "shop/rules.py": with_both_edits(PYTHON),
        "check_test.py": PYTHON_SCRIPT,
    }
    commit_change(repo, {"README.md": "A shop"}, files)
    assert answers(verify(RUN_SCRIPT).out) == {"fits": "noticed", "fee": "unnoticed"}


@pytest.mark.parametrize(
    ("others", "fee"),
    [
        ("assert fee(100) == 0", ("noticed", "all")),
        ("assert fee(1) == 5", ("unnoticed", "all")),
        ("pass", ("unnoticed", "named")),
    ],
)
def test_the_named_tests_go_first(verify, repo, others, fee):
    runner = (
        "import sys\nfrom shop.rules import fee\n"
        "for path in sys.argv[1:]:\n    exec(open(path).read())\n"
        f"if not sys.argv[1:]:\n    {others}\n"
    )
    files = {"shop/__init__.py": "", "shop/rules.py": PYTHON, "tests/test_rules.py": PYTHON_SCRIPT}
    commit_change(repo, files | {"run-tests": runner})
    out = verify([sys.executable, "-S", "run-tests", "{tests}"]).out
    found = {
        check["function"]: (check["tested"], check["trial"]["tests"]) for check in checks_of(out)
    }
    assert found == {"fits": ("noticed", "named"), "fee": fee}


@pytest.mark.parametrize(
    ("command", "tests", "filled"),
    [
        (["pytest", "{tests}"], ["a b.py", "-x.py"], ["pytest", "a b.py", "./-x.py"]),
        (["sh", "-c", "jest {tests}"], ["$(a).js"], ["sh", "-c", "jest '$(a).js'"]),
        (["go", "test", "{tests}"], ["a/x_test.go", "a/y_test.go"], ["go", "test", "./a"]),
        (["go", "test", "{tests}"], [], ["go", "test", "./..."]),
        (
            ["mvn", "-Dtest={tests}"],
            ["a/ATest.java", "BTest.java"],
            [
                "mvn",
                "-Dtest=ATest,BTest",
                "-DfailIfNoTests=false",
                "-Dsurefire.failIfNoSpecifiedTests=false",
            ],
        ),
        (["mvn", "-Dtest={tests}"], [], ["mvn"]),
    ],
)
def test_the_placeholder(command, tests, filled):
    assert fill_in_tests(command, tests) == filled


def test_the_chosen_files_are_tested_and_not_those_on_disk(verify, repo):
    python_change(repo)
    (repo.path / "check_test.py").write_text(PYTHON_SCRIPT + "assert fee(100) == 0\n")
    assert answers(verify(RUN_SCRIPT).out)["fee"] == "noticed"
    assert answers(verify(RUN_SCRIPT, "--staged").out)["fee"] == "unnoticed"
    repo.git("checkout", "-qf", "main")
    assert answers(verify(RUN_SCRIPT, "--head", "topic").out)["fee"] == "unnoticed"


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        (["no-such-runner"], [], "Cannot run 'no-such-runner'"),
        ([], [], "after --"),
        (RUN_SCRIPT, ["--budget", "0"], "--budget"),
        (RUN_SCRIPT, ["--budget", "nan"], "budget"),
    ],
)
def test_bad_input(verify, repo, command, options, cause):
    python_change(repo)
    code, out, err = verify(command, *options)
    assert (code, out) == (2, "")
    assert cause in err
