import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.fixes.reports import BugKinds, BugReports, Issue, MergedPull
from faultcast.mining.fixes.verdict import Basis, DiffShape, Verdict
from faultcast.mining.git.records import Change, MergedCommit

SMALL = DiffShape(code_files=1, code_added=3, code_deleted=1, new_files=0, test_files=0)
TESTED = DiffShape(1, 3, 1, 0, 1)
SWEEP = DiffShape(40, 900, 900, 0, 0)
NO_CODE = DiffShape(0, 0, 0, 0, 1)
ONLY_DELETES = DiffShape(1, 0, 2, 0, 0)
ONLY_REORDERS = DiffShape(1, 0, 0, 0, 0)
ID = "abcdef12" * 5

TRACKER = BugReports(
    {
        "SHOP-1": Issue(True, 100),
        "SHOP-2": Issue(False, 200),
        "SHOP-3": Issue(None, 300),
        "SHOP-4": Issue(True, 400),
        "#1": Issue(True, 100),
        "#2": Issue(False, 200),
        "#3": Issue(None, 300),
    },
    (
        MergedPull("#10", None, 500, None, ("#1",)),
        MergedPull("#11", "b" * 40, 500, True),
        MergedPull("#12", None, 500, False),
    ),
    "acme/shop",
)


def change(message, *merged, commit=ID):
    inner = tuple(MergedCommit(f"{n}" * 40, text) for n, text in enumerate(merged, 1))
    return Change(commit, 1000, "someone", message, inner)


@pytest.mark.parametrize(
    ("message", "evidence"),
    [
        ("Fix the tokeniser", "fix"),
        ("fix(parser)!: keep entities", "fix:"),
        ("SHOP-7 NullPointerException in the cart", "nullpointerexception"),
        ("Reader doesn\u2019t skip the mark", "doesnt"),
        ("Leave the infinite loop", "infinite_loop"),
        ("Fix the parser and add a test", "fix"),
        ("Fix a leak that the tests found", "fix, leak"),
        ("Close the stream\n\nIt leaks.", "close, leaks"),
        ("Merge pull request #4 from a/topic\n\nFix the cart", "fix"),
        ("Merge branch 'bugfix/cart'", "fix:"),
    ],
)
def test_messages_that_are_fixes(message, evidence):
    assert FixFinder().judge(change(message), SMALL) == Verdict(True, Basis.MESSAGE, evidence)


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Fix typo",
        "Fix Javadoc",
        "fixed flaky tests",
        "Fix checkstyle warnings",
        "HOTFIX: fix the build",
        "fix(deps): update jackson",
        "fix: spelling",
        "feat: report wrong input",
        "refactor: fix the class layout",
        "Add a prefix and a debug fixture",
        "Fixes #12: add an option",
        "Add a cart (#5)\n\n* first try\n* fix crash\n* fix wrong total",
        'Revert "Revert "Add a cart""',
    ],
)
def test_messages_that_are_not(message):
    assert FixFinder().judge(change(message), SMALL) == Verdict(False)


@pytest.mark.parametrize(
    ("message", "shape", "is_fix"),
    [
        ("Handle tabs", SMALL, False),
        ("Handle tabs", TESTED, True),
        ("Tabs", TESTED, False),
        ("Various fixes", SWEEP, False),
        ("Fix a crash", NO_CODE, False),
        ("Fix a crash", ONLY_DELETES, True),
        ("Fix a crash", ONLY_REORDERS, True),
    ],
)
def test_the_diff_tips_the_balance(message, shape, is_fix):
    assert FixFinder().judge(change(message), shape).is_fix is is_fix


def test_a_merge_is_a_fix_if_half_of_its_work_is():
    merge = "Merge branch 'topic'"
    mostly = change(merge, "Update docs", "Merge branch 'main'", "Fix the total", "Use a map")
    assert FixFinder().judge(mostly, SMALL) == Verdict(
        True, Basis.MESSAGE, "fix", inner_commit="3" * 40
    )
    assert not FixFinder().judge(change(merge, "Cart", "Totals", "Fix totals"), SMALL).is_fix
    assert not FixFinder().judge(change(f"{merge}\n\nAdd a cart", "Fix totals"), SMALL).is_fix


@pytest.mark.parametrize("reports", [None, TRACKER])
def test_a_revert_names_its_commit_and_is_not_judged_by_the_key_that_it_quotes(reports):
    revert = change(f'Revert "SHOP-2 Add a cart"\n\nThis reverts commit {ID}.')
    assert FixFinder(reports).judge(revert, SMALL) == Verdict(
        True, Basis.MESSAGE, "revert", None, (ID,)
    )


def test_a_revert_inside_a_squashed_branch_undoes_nothing():
    squashed = change(f'Cart (#77)\n\n* Revert "Try"\n\nThis reverts commit {ID}.')
    assert FixFinder().judge(squashed, SMALL) == Verdict(False)


def revert(subject, commit=ID):
    return f'Revert "{subject}"\n\nThis reverts commit {commit}.'


PULL = 'Merge pull request #13 from a/revert-12\n\nRevert "Cart"\n\nReverts acme/shop#12'


@pytest.mark.parametrize(
    ("reverting", "reverts"),
    [
        (change("Merge branch 'topic'", revert("Cart")), (ID,)),
        (change("Merge branch 'topic'", "Tidy", revert("Cart"), "Log"), (ID,)),
        (change("Merge", revert("Cart"), revert("Tax", "b" * 64)), (ID, "b" * 64)),
        (change(PULL, revert("Cart")), (ID,)),
        (change('Revert "Cart (#12)" (#13)\n\nReverts acme/shop#12'), ("#12",)),
        (change('Revert "Cart"\n\nThis reverts merge request !12'), ("!12",)),
        (change('Merged PR 13: Revert "Cart"\n\nReverted commit `abcdef12`.'), ("abcdef12",)),
        (change(f"{revert('Merge')[:-1]}, reversing\nchanges made to {'b' * 40}."), (ID,)),
        (change(f"[1.x] SHOP-2: {revert('feat: cart')}"), (ID,)),
        (change(f"revert: cart\n\nReverts {ID} and 5d6e7f8."), (ID, "5d6e7f8")),
        (change(f"Bring the old total back\n\nThis reverts commit {ID}."), (ID,)),
        (change(f"Back out the cart (#13)\n\n* {revert('Cart')}"), (ID,)),
        (change(revert('Reapply "Cart"')), (ID,)),
    ],
)  # fmt: skip
@pytest.mark.parametrize("shape", [SMALL, DiffShape(1, 0, 242, 0, 0)])
def test_a_revert_names_what_it_undoes_however_it_arrives(reverting, reverts, shape):
    verdict = FixFinder(TRACKER).judge(reverting, shape)
    assert verdict == Verdict(True, Basis.MESSAGE, "revert", None, reverts)


@pytest.mark.parametrize(
    "merge",
    [
        change("Merge branch 'topic'", "Try", revert("Try", "1" * 40), "Cart"),
        change("Merge branch 'topic'", "Try", revert("Try", "1" * 7)),
        change("Merge branch 'rebased'", "Try", revert("Try"), "Cart"),
        change("Merge branch 'topic'", revert("Cart"), revert('Revert "Cart"', "1" * 40), "Tax"),
        change("Merge branch 'topic'", revert('Revert "Cart"')),
        change(f'Reapply "Cart"\n\nThis reverts commit {ID}.'),
    ],
)
def test_a_revert_inside_its_own_branch_or_of_a_revert_undoes_no_change(merge):
    assert FixFinder().judge(merge, SMALL) == Verdict(False)


@pytest.mark.parametrize(
    ("message", "verdict"),
    [
        ("SHOP-1 Add a check", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("[shop 1] Totals", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("Totals\n\nhttps://h/browse/SHOP-1", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("SHOP-2, SHOP-1, SHOP-4 Totals", Verdict(True, Basis.TRACKER, "SHOP-1, SHOP-4", 400)),
        ("SHOP-2 Fix totals\n\nAs in SHOP-1", Verdict(False, Basis.TRACKER, "not a bug: SHOP-2")),
        ("Shop 1: totals", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("SHOP 1 Totals", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("Merge branch 'topic/shop_1-totals'", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("Merged PR 7: shop-1 Totals", Verdict(True, Basis.TRACKER, "SHOP-1", 100)),
        ("Show each shop 1 day ahead", Verdict(False)),
        ("Shop 1 day ahead", Verdict(False)),
        ("Rename shop1 and shop_4", Verdict(False)),
        ("Totals\n\nShown for each shop 1 day ahead", Verdict(False)),
        ("Show the #1 seller, part #1", Verdict(False)),
        ("SHOP-3 Fix totals", Verdict(True, Basis.MESSAGE, "fix")),
        ("SHOP-10 and WORKSHOP-1 for shop 1.2", Verdict(False)),
        ("Totals\n\nCloses: #1", Verdict(True, Basis.TRACKER, "#1", 100)),
        ("Totals\n\nresolved Acme/Shop#1", Verdict(True, Basis.TRACKER, "#1", 100)),
        ("Totals\n\nCloses http://h/acme/shop/issues/1", Verdict(True, Basis.TRACKER, "#1", 100)),
        ("[GH-1] Totals", Verdict(True, Basis.TRACKER, "#1", 100)),
        ("Totals\n\nCloses other/shop#1", Verdict(False)),
        ("Totals\n\nUnlike #1", Verdict(False)),
        ("Fixes #2", Verdict(False, Basis.TRACKER, "not a bug: #2")),
        ("Fixes #3", Verdict(True, Basis.MESSAGE, "fixes")),
        ("Totals (#10)", Verdict(True, Basis.TRACKER, "#1", 100)),
        ("Merge pull request #10 from a/b\n\nTotals", Verdict(True, Basis.TRACKER, "#1", 100)),
        ("Totals (#11)", Verdict(True, Basis.TRACKER, "pull request #11")),
        ("Fix totals (#12)", Verdict(False, Basis.TRACKER, "not a bug: #12")),
    ],
)  # fmt: skip
def test_tracker_links(message, verdict):
    assert FixFinder(TRACKER).judge(change(message), SMALL) == verdict


def test_links_through_a_merged_commit_and_a_rebased_pull_request():
    finder = FixFinder(TRACKER)
    assert finder.judge(change("Merge", "SHOP-1 Totals"), SMALL).evidence == "tracker: SHOP-1"
    assert finder.judge(change("Totals", commit="b" * 40), SMALL).is_fix
    assert not finder.judge(change("SHOP-1 Totals"), NO_CODE).is_fix


@pytest.mark.parametrize("message", ["SHOP-4 Totals", "SHOP-2 Fix totals", "Totals (#10)"])
def test_what_the_tracker_learned_later_alters_nothing(message):
    early = FixFinder(TRACKER, known_until=150)
    assert early.judge(change(message), SMALL) == FixFinder().judge(change(message), SMALL)
    assert early.judge(change("SHOP-1 Totals"), SMALL).is_fix


def test_the_list_beats_the_tracker_and_the_diff():
    vetoed = FixFinder(TRACKER, FixList(["!abcdef1"])).judge(change("SHOP-1 Fix"), SMALL)
    assert vetoed == Verdict(False, Basis.VETO, "abcdef1")
    listed = FixFinder(TRACKER, FixList(["abcdef1"])).judge(change("SHOP-1 Docs"), NO_CODE)
    assert listed == Verdict(True, Basis.LIST, "abcdef1", 100)


@pytest.mark.parametrize(
    ("subject", "reports", "setting"),
    [
        ("SHOP-{} Work", None, "tracker.jira"),
        ("CART-{} Work", TRACKER, "tracker.jira"),
        ("Work, closes #{}", None, "tracker.github or tracker.gitlab"),
        ("SHOP-{} Work", TRACKER, None),
        ("Work, closes #{}", TRACKER, None),
        ("Read ISO-{}", None, None),
    ],
)
def test_advice_names_the_setting(subject, reports, setting):
    finder = FixFinder(reports)
    for number in range(5):
        finder.judge(change(subject.format(number)), SMALL)
    assert f"Set {setting} in" in finder.advice() if setting else finder.advice() is None


@pytest.mark.parametrize(
    ("names", "kinds", "is_bug"),
    [
        ((), ["kind/Bug", "enhancement"], True),
        ((), ["\uff22\uff55\uff47"], True),
        ((), ["not a bug", "debugging"], None),
        ((), ["New Feature"], False),
        ((), ["Sub-task"], None),
        ((), ["Fehler"], True),
        ((), ["error messages"], None),
        (("Fehler",), [" fehler"], True),
        (("Fehler",), ["bug"], None),
    ],
)
def test_kinds(names, kinds, is_bug):
    assert BugKinds(names).is_bug(kinds) is is_bug


WORDS = ["fix", "SHOP-1", "#2", "Merge branch", "Revert", "typo", "\n", "\udce9", "when", "add"]


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map(" ".join)))
def test_a_verdict_depends_on_its_change_alone(messages):
    finder = FixFinder(TRACKER)
    for message in messages:
        verdict = finder.judge(change(message), TESTED)
        assert verdict == FixFinder(TRACKER).judge(change(message), TESTED)
        assert verdict.evidence.partition(": ")[2] or not verdict.is_fix


def test_the_import_is_light(pytestconfig):
    heavy = {"pydantic", "requests", "github", "yaml", "wcmatch", "dateutil"}
    code = f"import sys, faultcast.mining.fixes.finder; print({heavy} & set(sys.modules))"
    output = subprocess.check_output([sys.executable, "-c", code], cwd=pytestconfig.rootpath)
    assert output.strip() == b"set()"
