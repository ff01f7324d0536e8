"""Evidence that belongs to the changed code, and the tests to run."""

import msgspec
import pytest
from msgspec.structs import replace

import faultcast
from faultcast.bot.commands.pipeline import report_on
from faultcast.bot.commands.score import examine_range
from faultcast.bot.report.render.comment import render_comment
from faultcast.mining.evidence.mentions import calls_function
from faultcast.mining.evidence.record import ChangeEvidence
from faultcast.syntax.names.test_cases import test_cases as cases_in
from tests.support.shop import ACCOUNT, SOURCE, score_last

TESTS = "src/test/java/shop/"
FIXED = SOURCE.replace("checkFunds(amount)", "checkFunds(amount.plus(fee))")


def a_test(name, body="", case="works"):
    return {f"{TESTS}{name}.java": f"class {name} {{\n  @Test void {case}() {{ {body} }}\n}}\n"}


@pytest.fixture
def fix(repo):
    tests = a_test("AccountTest") | {f"{TESTS}FeeTest.java": "class FeeTest {\n}\n"}
    repo.commit("Test shelves", a_test("ShelfTest"))
    user = a_test("CheckoutTest", "new Account().withdraw(null);")
    repo.commit(
        "Start",
        {ACCOUNT: SOURCE, f"{TESTS}AccountFixtures.java": "class AccountFixtures {}"}
        | tests
        | user,
    )
    return repo.commit(
        "Fix an overdraft by the `fee`", {ACCOUNT: FIXED} | a_test("FeeTest", "pay();", "refuses")
    )


def test_undoing_a_fix_cites_it(repo, fix):
    repo.commit("Simplify", {ACCOUNT: SOURCE})
    [check] = score_last(repo).checks
    assert (check.kind, check.function, check.commits) == ("fix-undone", "withdraw", [fix])
    assert (check.start, check.end) == (17, 17)
    assert "Fix an overdraft by the" in check.text


def test_a_fix_is_cited_only_for_the_function_that_it_changed(repo, fix):
    repo.commit("Raise the limit", {ACCOUNT: FIXED.replace("return max", "return max + 1")})
    report = score_last(repo)
    assert fix not in report.model_dump_json(exclude={"base"})
    repo.commit(
        "Credit",
        {ACCOUNT: FIXED.replace("return max", "return max + 1").replace("debit", "credit")},
    )
    assert [reason.commits for reason in score_last(repo).files[0].reasons] == [[fix]]


def test_the_tests_to_run_came_with_a_fix_are_named_alike_or_use_the_code(repo, fix):
    repo.commit("Credit", {ACCOUNT: FIXED.replace("debit", "credit")})
    why = {test.path.removeprefix(TESTS): test.why for test in score_last(repo).tests}
    assert why.keys() == {"FeeTest.java", "AccountTest.java", "CheckoutTest.java"}
    assert fix[:7] in why["FeeTest.java"]
    assert why["CheckoutTest.java"] == "calls a function named `withdraw`"


def test_a_deleted_test_is_not_named(repo, fix):
    repo.commit("Credit", {ACCOUNT: FIXED.replace("debit", "credit"), f"{TESTS}FeeTest.java": None})
    assert "FeeTest" not in str(score_last(repo).tests)


def test_a_checks_id_lasts_while_its_edit_does(repo, fix):
    def ids(source):
        repo.commit("Credit", {ACCOUNT: source})
        report = faultcast.score(repo.path, base=fix, head="HEAD")
        return [check.id for check in (*report.checks, *report.other_checks)]

    credited = FIXED.replace("debit", "credit")
    [first] = ids(credited)
    assert first in ids("// A remark.\n" + credited.replace("return max", "return max + 1"))
    assert first not in ids(FIXED.replace("debit", "refund"))


def test_a_harmless_edit_is_listed_with_its_reason(repo, fix):
    repo.commit(
        "Log", {ACCOUNT: FIXED.replace("ledger.d", 'log.info("Paying");\n        ledger.d')}
    )
    report = score_last(repo)
    assert (report.checks, report.other_checks) == ([], [])
    assert [(edit.path, edit.reason) for edit in report.quiet] == [(ACCOUNT, "logging")]


def test_the_evidence_can_be_stored_and_gives_the_same_report(repo, fix):
    repo.commit("Simplify", {ACCOUNT: SOURCE})
    with examine_range(repo.path, "HEAD^", "HEAD", None) as (_, change):
        evidence = msgspec.json.decode(msgspec.json.encode(change.evidence), type=ChangeEvidence)
    assert report_on(replace(change, evidence=evidence)) == report_on(change)


def test_a_caller_is_found_by_the_whole_name():
    assert calls_function(b"total = cart.get(1)", "get")
    assert not calls_function(b"total = budget(1)", "get")


def test_a_new_log_line_is_less_risky_than_a_lost_check(repo, fix):
    def risk(source):
        repo.commit("Change the account", {ACCOUNT: source})
        return faultcast.score(repo.path, base=fix, head="HEAD").risk

    logged = FIXED.replace("ledger.d", 'log.info("Paying {}", amount);\n        ledger.d')
    assert risk(logged) < risk(FIXED.replace("checkFunds(amount.plus(fee));", ""))


@pytest.mark.parametrize(
    ("test_edit", "sentence"),
    [
        ({}, "That commit came with the test `refuses`, at `FeeTest.java` line 2."),
        (a_test("FeeTest", "skip();", "refuses"), "also edits that commit's test `refuses`"),
        (a_test("FeeTest"), "also removes or renames that commit's test `refuses`"),
    ],
)
def test_an_undone_fix_names_its_test(repo, fix, test_edit, sentence):
    repo.commit("Simplify", {ACCOUNT: SOURCE} | test_edit)
    assert sentence in score_last(repo).checks[0].text


def test_the_marker_of_the_next_test_is_no_part_of_a_test():
    text = b"def test_a():\n    one()\n\n    two()\n\n\n@mark.%b\ndef test_b():\n    three()\n"
    before, after = (cases_in("test_x.py", text % marker) for marker in (b"skip", b"xfail"))
    assert before["test_a"] == after["test_a"] == (1, "deftest_a():one()two(")


def test_a_fix_that_wrote_an_equal_line_elsewhere_is_not_cited(repo):
    guard = "    if len(items) > limit:\n        return None\n"
    code = "def take(items, limit):\n" + guard + "    items = load(items)\n{}    return items\n"
    repo.commit("Start", {"shelf.py": code.format("")})
    repo.commit("Fix a crash with too many items", {"shelf.py": code.format(guard)})
    repo.commit("Relax", {"shelf.py": code.format(guard).replace("> limit", "> limit + 1", 1)})
    assert [check.commits for check in score_last(repo).all_checks] == [[]]


@pytest.mark.parametrize(("other", "words"), [(1, "That undoes commit"), (2, "a part of commit")])
def test_a_fix_is_undone_whole_only_if_it_edited_nothing_else(repo, other, words):
    code = "def take(shelf):\n    return shelf.wait({})\n\n\ndef put(shelf):\n    shelf.add({})\n"
    repo.commit("Start", {"shelf.py": code.format(10, 1)})
    repo.commit("Fix a crash on slow disks", {"shelf.py": code.format(100, other)})
    repo.commit("Hurry", {"shelf.py": code.format(10, other)})
    [check] = score_last(repo).all_checks
    assert words in check.text


def test_a_fix_is_credited_with_only_a_part_of_the_old_code(repo):
    code = "def take(shelf):\n    return shelf.wait({})\n"
    repo.commit("Start", {"shelf.py": code.format(10)})
    fix = repo.commit("Fix a crash on slow disks", {"shelf.py": code.format(100)})
    repo.commit("Hurry", {"shelf.py": code.format(50)})
    [check] = score_last(repo).all_checks
    assert f"A part of the old code came from commit `{fix[:7]}`" in check.text


def test_a_fix_is_not_credited_with_a_line_that_it_took_from_another_function(repo):
    code = "def take(shelf):\n    start()\n{}\n\ndef put(shelf):\n    stop()\n{}".format
    line = "    shelf.wait(100, slowly)\n"
    repo.commit("Start", {"shelf.py": code(line, "")})
    repo.commit("Fix a crash on slow disks", {"shelf.py": code("", line)})
    repo.commit("Hurry", {"shelf.py": code("", line.replace("100", "50"))})
    assert [check.commits for check in score_last(repo).all_checks] == [[]]


def test_a_fix_whose_line_moves_to_a_base_class_is_not_undone(repo):
    base, child = (
        "class Base:\n    size = 1\n{}",
        "class A(Base):\n    def __init__(self):\n        start()\n{}",
    )
    line = "        self.pending_data: bytes | None = None\n"
    repo.commit("Start", {"a.py": base.format("") + child.format("")})
    repo.commit("Fix the loss of data", {"a.py": base.format("") + child.format(line)})
    moved = base.format(line.replace("    self.", "")) + child.format("")
    repo.commit("Share it", {"a.py": moved})
    texts = [check.text for check in score_last(repo).all_checks]
    assert texts and not any("undoes" in text for text in texts)


def test_a_new_constant_does_not_lead_a_change_whose_risk_lies_in_a_new_file(repo):
    repo.commit("Start", {"names.py": "TEXT = 'text'\n"})
    branches = "".join(f"    if a > {n}:\n        return min(a, {n})\n" for n in range(60))
    files = {"names.py": "TEXT = 'text'\nJSON = 'json'\n", "problems.py": f"def f(a):\n{branches}"}
    repo.commit("Add problems", files)
    report = score_last(repo)
    assert (report.level != "low", report.checks, len(report.other_checks)) == (True, [], 1)


@pytest.mark.parametrize(
    ("test", "named"),
    [('@[Test JsName("b")]\nfun takes() {}', True), ("val b = scenario {}", False)],
)
def test_a_change_that_edits_a_test_is_never_said_to_have_none(repo, test, named):
    repo.commit(
        "Start", {"src/main/Shelf.kt": "fun take() = 1\n", "src/test/Steps.kt": "class B\n"}
    )
    files = {
        "src/main/Shelf.kt": "fun take() = 2\n",
        "src/test/Steps.kt": f"class B {{\n{test}\n}}\n",
    }
    repo.commit("Take two", files)
    report = score_last(repo)
    assert bool(report.tests) == named
    assert "found no test" not in render_comment(report)


def test_a_deleted_function_is_not_placed_in_its_neighbour(repo):
    gone, kept = "def old():\n    return load()\n", "def new():\n    check()\n    return save()\n"
    repo.commit("Start", {"a.py": gone + kept, "b.py": kept})
    repo.commit("Drop", {"a.py": kept, "b.py": kept.replace("    check()\n", "")})
    named = {file.path: file.hotspots[0].method for file in score_last(repo).files}
    assert named == {"a.py": None, "b.py": "new"}


def test_a_test_that_gets_another_extension_is_not_deleted(repo):
    repo.commit("Start", {"a.js": "a()\n", "test/a.js": "require('../a')\n"})
    repo.commit("Use modules", {"test/a.js": None, "test/a.mjs": "import x from '../a.js'\n"})
    assert score_last(repo).unassessed == []
