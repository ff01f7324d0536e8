"""A fix that names its cause is believed."""

import csv

import pytest

import faultcast
from faultcast.mining.fixes.reports import BugReports, Issue, MergedPull
from tests.history.histories import fields, java, links, mine

NAMED = [("Add two (#7)", "A.java", "A.java")]


@pytest.fixture
def cause(repo):
    """The lines that `mend` edits come from a later change, which SZZ would blame."""
    repo.commit("Start", {"A.java": java(*fields(1)), "B.java": java(*fields(1), name="B")})
    commit = repo.commit("Add two (#7)", {"A.java": java(*fields(1, 2))})
    repo.git("tag", "v1.2.0")
    repo.commit("Add three", {"A.java": java(*fields(1, 2, 3))})
    return commit


def mend(repo, message, kept=(1, 2)):
    return repo.commit(message, {"A.java": java(*fields(*kept), "int three;")})


@pytest.mark.parametrize("words", ['Fixes: {} ("Add two")', "Regression from #7."])
def test_naming_a_cause_makes_a_fix_and_replaces_the_guess(repo, cause, words, tmp_path):
    fix = mend(repo, f"shop: cap at ten by default\n\n{words.format(cause[:12])}")
    faultcast.mine(repo.path, out=tmp_path / "out")
    with (tmp_path / "out/links.csv").open() as table:
        assert list(csv.reader(table))[1:] == [[fix, cause, "A.java", "A.java", "named"]]


def test_the_cause_may_lie_in_another_file(repo, cause):
    repo.commit(f"Cap it\n\nFixes: {cause}", {"B.java": java(*fields(9), name="B")})
    assert links(mine(repo.path)) == [("Add two (#7)", "A.java", "B.java")]


def test_the_cause_may_lie_inside_a_merge(repo, cause):
    repo.git("switch", "-qc", "topic")
    inner = repo.commit("Add nine", {"B.java": java(*fields(9), name="B")})
    repo.commit(f"Adjust nine\n\nFixes: {inner}", {"B.java": java(*fields(8), name="B")})
    repo.git("switch", "-q", "main")
    repo.merge("topic", message="Merge pull request #8 from a/topic")
    mend(repo, f"Cap it\n\nFixes: {inner}")
    assert links(mine(repo.path)) == [("Merge pull request #8 from a/topic", "B.java", "A.java")]


@pytest.mark.parametrize(
    ("subject", "blamed"), [("SHOP-30: Nine", "SHOP-3: Eight"), ("SHOP-3: Nine", "Add three")]
)
def test_an_issue_key_names_a_cause_if_one_commit_has_it(repo, cause, subject, blamed):
    repo.commit("SHOP-3: Eight", {"B.java": java(*fields(8), name="B")})
    repo.commit(f"{subject}\n\nSee SHOP-3.", {"B.java": java(*fields(8, 9), name="B")})
    mend(repo, "Cap it\n\nA regression from SHOP-3.")
    assert [link[0] for link in links(mine(repo.path))] == [blamed]


def test_an_unknown_id_leaves_the_guess(repo, cause):
    mend(repo, "Cap it\n\nFixes: 0123456789ab")
    dataset = mine(repo.path)
    assert links(dataset) == [("Add three", "A.java", "A.java")]
    assert not dataset.links[0].is_stated


def test_a_named_release_rules_out_later_changes(repo, cause):
    mend(repo, "Cap it\n\nA regression in 1.2.", kept=(1,))
    assert links(mine(repo.path)) == NAMED


@pytest.mark.parametrize("where", ["pull request", "bug report"])
def test_the_tracker_may_name_the_cause(repo, cause, where):
    fix = mend(repo, "Cap it")
    in_pull, in_report = (("#70",), ()) if where == "pull request" else ((), ("#70",))
    pulls = MergedPull("#70", cause, 0, None), MergedPull("#9", fix, 0, None, ("#8",), in_pull)
    reports = BugReports({"#8": Issue(None, 0, in_report)}, pulls)
    assert links(mine(repo.path, reports=reports)) == NAMED


@pytest.mark.parametrize(
    ("updated", "has_a_cut", "is_named"),
    [("2017-07-01", True, True), ("2018-01-01", True, False), ("2018-01-01", False, True)],
)
def test_a_cause_written_after_the_cut_is_unknown(
    repo, cause, tmp_path, updated, has_a_cut, is_named
):
    fix = mend(repo, "SHOP-1: Cap it")  # in July 2017
    export = tmp_path / "bugs.csv"
    export.write_text(f"Key,Type,Summary,Updated\nSHOP-1,Bug,Broken by {cause},{updated}\n")
    faultcast.mine(repo.path, out=tmp_path / "out", issues=export, until=fix if has_a_cut else None)
    assert (f"{fix},{cause}" in (tmp_path / "out/links.csv").read_text()) == is_named
    [told] = faultcast.explain("A.java", repo=repo.path, issues=export).fixes
    assert [found.commit for found in told.caused_by] == [cause]
